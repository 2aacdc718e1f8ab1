"""What the options of every kind of figure have in common."""

from pydantic import BaseModel, ConfigDict


class FigureOptions(BaseModel):
    """The base of every kind's options. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
