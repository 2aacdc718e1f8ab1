"""Naming topics from their own phrases, or from their most central words."""

from collections.abc import Callable, Iterator, Sequence, Set
from itertools import combinations

import numpy as np
from scipy import sparse

from flatwords.neighbours import unit_rows
from flatwords.topic_records import NAME_SEPARATOR, Topic
from flatwords.topics.function_words import ENDINGS_ONLY, FUNCTION_WORDS, acronyms, function_words
from flatwords.topics.graph import membership
from flatwords.topics.phrases import Phrases, find_phrases, fold, is_unspaced, token_runs

KEPT_PHRASES = 10
NAME_PHRASES = 3
NAME_CHARACTERS = 30
CANDIDATES = 60
TEXTS_PER_TOPIC = 400
LEAST_LIFT = 1.5
"""How much commoner a phrase must be inside a topic than outside."""
LENGTH_BONUS = 1.6
"""A phrase says more than a word, though it stands in fewer texts."""
WEAKEST_SHARES = (0, 0.15, 0.4)
"""A first, second or third phrase joins a name only if it scores this much of what the first did."""
COMPLETING_SHARE = 0.7
"""A phrase gives way to a longer one that holds it and stands in this many of its texts."""


def name_by_words(
    levels: list[list[Topic]], central: list[list[np.ndarray]], words: Sequence[str], blocked: Set[str]
) -> None:
    """Fill in each topic's name and phrases. `central` lists each topic's rows, nearest to its centre first."""
    is_blocked, empty = _blocker(blocked), set(FUNCTION_WORDS["en"].split())

    def choose(level: int, topic: int) -> tuple[list[str], int]:
        chosen: list[str] = []
        ranked = [words[row] for row in central[level][topic]]
        # "The" lies near the middle of any broad topic, and names only one that is made of its like.
        if sum(fold(word) in empty for word in ranked[:KEPT_PHRASES]) < KEPT_PHRASES / 2:
            ranked.sort(key=lambda word: fold(word) in empty)
        for word in ranked:
            tokens = [fold(token) for run in token_runs([word])[0] for token in run]
            barred = is_blocked(tokens) or is_blocked([fold(word)])
            if word.strip() and not barred and not any(_same_stem(fold(word), fold(had)) for had in chosen):
                chosen.append(word)
            if len(chosen) == KEPT_PHRASES:
                break
        return chosen, NAME_PHRASES

    _name_distinctly(levels, choose)


def name_by_phrases(
    levels: list[list[Topic]],
    labelings: list[np.ndarray],
    texts: Sequence[str],
    copies: np.ndarray,
    vectors: np.ndarray,
    blocked: Set[str],
) -> None:
    """Fill in each topic's name and phrases, from distinct texts in a shuffled order and their numbers of copies.

    A phrase scores by how well it alone would pick out the topic's texts (an F-score corrected for chance),
    and by how near the texts that hold it are, on average, to the topic's centre.
    """
    finest = labelings[-1]
    members = [np.flatnonzero(finest == topic) for topic in range(len(levels[-1]))]
    read = np.concatenate(
        [rows[np.argsort(-copies[rows], kind="stable")[:TEXTS_PER_TOPIC]] for rows in members]
    )
    # One answer given a thousand times should count for more than one text, but not drown all others.
    weights = np.sqrt(copies[read]) * np.maximum(np.bincount(finest) / TEXTS_PER_TOPIC, 1)[finest[read]]
    phrases = find_phrases([texts[row] for row in read])
    centred = (vectors[read] - vectors[read].mean(axis=0)).astype(np.float32)
    fitness, is_blocked = _fitness(phrases, finest[read]), _blocker(blocked)
    totals = phrases.texts.T @ weights
    by_text = phrases.texts.tocsr()

    def choose(level: int, topic: int) -> tuple[list[str], int]:
        inside = labelings[level][read] == topic
        scores = fitness * _f_scores(
            by_text[inside].T @ weights[inside], totals, weights[inside].sum(), weights.sum()
        )
        best = np.argsort(-scores, kind="stable")[:CANDIDATES]
        best = best[[scores[at] > 0 and not is_blocked(phrases.tokens[at]) for at in best]]
        holders = phrases.texts[:, best]
        nearness = unit_rows(holders.T @ centred) @ unit_rows(centred[inside].mean(axis=0, keepdims=True))[0]
        held = holders[inside].toarray() > 0
        picked = list(
            _varied([phrases.tokens[at] for at in best], scores[best] * np.maximum(nearness, 0.01), held)
        )
        rows = np.flatnonzero(inside)
        spelled = [phrases.spelling(best[at], rows[held[:, at]][:20]) for at, _ in picked]
        shares = zip(picked, WEAKEST_SHARES, strict=False)
        return spelled, sum(score >= share * picked[0][1] for (_, score), share in shares)

    if phrases.tokens:
        _name_distinctly(levels, choose)


def _f_scores(inside: np.ndarray, everywhere: np.ndarray, size: float, total: float) -> np.ndarray:
    """Harmonic mean of each phrase's precision and recall, both counted from what chance would give."""
    recall, elsewhere = inside / size, (everywhere - inside) / max(total - size, 1)
    precision = (inside / everywhere - size / total) / max(1 - size / total, 1e-9)
    telling = (recall > LEAST_LIFT * elsewhere) & (inside > 1)
    recall = recall - elsewhere
    return np.divide(2 * precision * recall, precision + recall, out=np.zeros(len(inside)), where=telling)


def _fitness(phrases: Phrases, finest: np.ndarray) -> np.ndarray:
    """Weigh each phrase by its form: 0 if it begins or ends with a function word, and more if it is longer."""
    written = [token for own in phrases.runs for run in own for token in run]
    empty = function_words(map(fold, written))
    if not empty:
        # In a language without a list, a function word is one that is common in nearly every topic.
        shares = sparse.diags(1 / np.bincount(finest)) @ membership(finest).T @ phrases.texts
        spread = np.asarray((shares >= 0.1).mean(axis=0)).ravel()
        empty = {phrases.tokens[at][0] for at in np.flatnonzero(spread > 0.8) if len(phrases.tokens[at]) == 1}
    empty |= set(FUNCTION_WORDS["en"].split())  # English titles are quoted in every language.
    empty -= acronyms(empty, written)

    def weight(tokens: tuple[str, ...]) -> float:
        if is_unspaced(tokens[0]):
            return 0 if {tokens[0], tokens[-1]} & empty else min(len(tokens), 3) / 2
        if tokens[-1].endswith("'s"):
            return 0
        edges = (tokens[0], tokens[-1])
        if tokens[0] in ENDINGS_ONLY or any(
            edge in empty or (len(edge) < 2 and edge.isascii()) for edge in edges
        ):
            return 0
        return LENGTH_BONUS if len(tokens) > 1 else 1

    return np.array([weight(tokens) for tokens in phrases.tokens])


def _varied(
    tokens: list[tuple[str, ...]], scores: np.ndarray, held: np.ndarray
) -> Iterator[tuple[int, float]]:
    """Yield the best phrases and their scores, without repeating a word, and favouring texts not yet covered."""
    open_, covered = np.ones(len(tokens), bool), np.zeros(len(held), bool)
    for _ in range(KEPT_PHRASES):
        if not open_.any():
            return
        gain = scores * (1 - 0.6 * held[covered].sum(axis=0) / held.sum(axis=0))
        best = int(np.where(open_, gain, -1).argmax())
        score, uses = float(gain[best]), held.sum(axis=0)
        completions = [
            at
            for at in np.flatnonzero(open_ & (uses >= COMPLETING_SHARE * uses[best]))
            if f" {' '.join(tokens[best])} " in f" {' '.join(tokens[at])} "
        ]
        best = int(max(completions, key=lambda at: len(tokens[at])))
        yield best, score
        covered |= held[:, best]
        open_ &= [not any(_same_stem(a, b) for a in tokens[best] for b in other) for other in tokens]


def _same_stem(one: str, other: str) -> bool:
    shared = max(3, min(len(one), len(other)) - 2, max(len(one), len(other)) - 5)
    return one[:shared] == other[:shared]


def _blocker(blocked: Set[str]) -> Callable[[Sequence[str]], bool]:
    """Return a test of whether folded tokens hold a blocked word or phrase, even as part of a compound."""

    def parts(tokens: Sequence[str]) -> list[str]:
        return " ".join(tokens).replace("-", " ").replace("'", " ").replace("&", " ").split()

    entries = sorted(blocked)
    barred = {tuple(parts([fold(entry)])) for entry in entries}
    barred |= {tuple(runs[0]) for runs in token_runs(entries) if len(runs) == 1 and is_unspaced(runs[0][0])}

    def is_blocked(tokens: Sequence[str]) -> bool:
        own = parts(tokens)
        return any(tuple(own[start:end]) in barred for start, end in combinations(range(len(own) + 1), 2))

    return is_blocked


def _name_distinctly(levels: list[list[Topic]], choose: Callable[[int, int], tuple[list[str], int]]) -> None:
    """Name the topics, finest first. `choose` gives a topic's phrases, and how many are good enough for a name."""
    taken: set[frozenset[str]] = set()
    below: list[Topic] = []
    for depth, level in reversed(list(enumerate(levels))):
        for number, topic in enumerate(level):
            children = [child for child in below if child["parent"] == number]
            if len(children) == 1:
                topic["name"], topic["phrases"] = children[0]["name"], children[0]["phrases"]
                continue
            phrases, good = choose(depth, number)
            topic["phrases"] = phrases
            for parts in _possible_names(phrases, good):
                # "exchange rate" and "exchange rates" would read as one name.
                if (key := frozenset(fold(part).removesuffix("s") for part in parts)) not in taken:
                    taken.add(key)
                    topic["name"] = NAME_SEPARATOR.join(parts)
                    topic["phrases"] = parts + [phrase for phrase in phrases if phrase not in parts]
                    break
        below = level


def _possible_names(phrases: list[str], good: int) -> Iterator[list[str]]:
    if not phrases:
        return
    count = min(good, NAME_PHRASES, len(phrases))
    while count > 1 and len(NAME_SEPARATOR.join(phrases[:count])) > NAME_CHARACTERS + 8 * (count == 2):
        count -= 1
    yield phrases[:count]
    yield from ([*phrases[: max(1, min(count, NAME_PHRASES - 1))], phrase] for phrase in phrases[count:])
