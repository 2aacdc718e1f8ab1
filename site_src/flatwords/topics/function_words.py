"""Words that say nothing of a subject, with which no name should begin or end.

They only polish names. In a language that has no list here, words that all topics use alike are still left out.
"""

from collections import Counter
from collections.abc import Iterable

FUNCTION_WORDS = {
    "en": """a able about above after again against ago all already also am an and any anyone anything are
        aren't as ask asked at be because been before being between both but by came can can't cannot cant
        come comes could couldn't did didn't do does doesn't doing don't dont during each even ever every few
        for from get gets getting got had has hasn't have haven't having he her here hers him his how however
        i i'd i'll i'm i've if in into is isn't it it's its just know let like many may me might more most mr
        mrs much must my myself need needs no nor not now of on once only onto or other our ours please really
        said same says shall she should since so some someone something still such take takes tell than that
        that's the their them then there there's these they think this those though through to too took tried
        trying under until upon us very via want was wasn't we went were what what's when where whether which
        while who whom whose why will with within without won't would yet you your""",
    "de": """aber alle allem allen allerdings alles als also am an andere anderen auch auf aus bei beim
        bereits bin bis bisher da dabei dafür damit dann darauf das dass davon dazu dem den denn der deren des
        dessen die dies diese diesem diesen dieser dieses doch dort du durch ein eine einem einen einer eines
        einfach einige einmal er es etwa etwas für ganz gar gegen geht gewesen gibt habe haben hat hatte
        hatten heißt hier hätte hätten ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist ja
        jedoch jetzt kann kein keine keinen konnte könne können könnte könnten laut man mehr mein meine meinen
        meiner mich mir mit muss müsse müssen nach nicht nichts noch nun nur ob oder ohne pro rund sagt sagte
        schon sehr sei seien sein seine seinem seinen seiner seit selbst sich sie sind so soll sollen sollte
        sollten sondern sowie um und uns unter van viel viele vielen vom von vor war waren was weil welche
        wenn wer werde werden wie wieder will wir wird wo wohl wollen worden wurde wurden während wäre wären
        würde würden zu zudem zum zur zwar zwischen über""",
    "fr": """a ai au aussi aux avec avez avoir c'est ce ces cet cette comme comment d'un d'une dans de des donc du
        elle elles en est et faire fait il ils j'ai je la le les leur leurs lui ma mais me mes moi mon n'est ne nos
        notre nous on ont ou où par pas peut peux plus pour pourquoi qu'il quand que quel quelle qui sa sans se
        ses si son sont suis sur tous tout très un une vos votre vous y à été être""",
    "es": """a al como con cuando cómo de del desde donde el ella en entre era es esta este esto está están fue ha
        han hay he la las le les lo los me mi mis muy más no nos o para pero por porque puede puedo que qué se ser
        si sin sobre son su sus también te tengo tiene todo tu un una uno y ya yo él""",
}
LEAST_SHARE = 0.4
"""A list applies if it covers this much of what the best list does, or English "war" would be taken as German."""

ENDINGS_ONLY = frozenset({"up", "out", "off", "down", "back", "over", "inc", "corp", "ltd", "plc"})
"""These end good names, as in "top up" or "Apple Inc", and begin none."""


def function_words(tokens: Iterable[str]) -> set[str]:
    """Return the function words of the languages that these case-folded tokens are written in."""
    counts = Counter(tokens)
    lists = [set(words.casefold().split()) for words in FUNCTION_WORDS.values()]
    covered = [sum(counts[word] for word in words) for words in lists]
    least = max(max(covered) * LEAST_SHARE, counts.total() / 20)
    return set().union(*(words for words, count in zip(lists, covered, strict=True) if count >= least))


def acronyms(words: set[str], tokens: Iterable[str]) -> set[str]:
    """Return those of the words that these tokens mostly write in capitals, as "US" or "IT", unless many are."""
    counts = Counter(tokens)
    used = [word for word in words if len(word) > 1 and (counts[word] or counts[word.upper()])]
    found = {word for word in used if counts[word.upper()] > counts[word] + counts[word.capitalize()]}
    return found if len(found) < len(used) / 4 else set()
