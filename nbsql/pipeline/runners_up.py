"""The classes after the chosen one, by falling probability, after either form of Fit."""

from nbsql.pipeline import softmax
from nbsql.query.expressions import aliased, case, choose
from nbsql.query.relation import Relation
from nbsql.query.sql import Piece, Sql, join, sql

CHOSEN = Sql("chosen")  # the winner's rank, even where --threshold withholds it


def rank_at(place: int) -> Sql:
    """The column with the rank of the class in this place, from 1."""
    return CHOSEN if place == 1 else sql("place{}", place)


def score_at(place: int) -> Sql:
    """The column with the score of the class in this place, from 2."""
    return sql("place{}_score", place)


def is_one_of(rank: Piece, columns: list[Sql]) -> Sql:
    """ClickHouse would take a lone name after IN for a table's."""
    if len(columns) == 1:
        return sql("{} = {}", rank, columns[0])
    return sql("{} IN ({})", rank, join(columns))


def from_likeliest(rows: Relation, places: int) -> Relation:
    """The article's form, whose Odds lists the likeliest classes. The chosen one may be any."""
    columns = {}
    for place in range(2, places + 1):
        earlier = [sql("likeliest{}", number) for number in range(1, place)]
        has_passed_chosen = is_one_of(CHOSEN, earlier)
        for name, suffix in (rank_at(place), Sql()), (score_at(place), Sql("_score")):
            own, before = (sql("likeliest{}{}", number, suffix) for number in (place, place - 1))
            columns[name] = case([(has_passed_chosen, own)], otherwise=before)
    return rows.add("Places", "pipeline/decision/places", columns=aliased(columns))


def from_scores(rows: Relation, places: int, classes: int) -> Relation:
    """The fast form: two stages for each place, which leave out the classes before it."""
    dialect = rows.dialect
    scores = [sql("s{}", rank) for rank in range(1, classes + 1)]
    if classes == 2:
        other = {rank_at(2): sql("3 - {}", CHOSEN), score_at(2): choose(CHOSEN, scores[::-1])}
        return rows.add("Places", "pipeline/decision/places", columns=aliased(other))

    lowest = dialect.literal(softmax.LOWEST)
    for place in range(2, places + 1):
        earlier = [rank_at(number) for number in range(1, place)]
        left = [
            case([(is_one_of(rank, earlier), lowest)], otherwise=score)
            for rank, score in enumerate(scores, 1)
        ]
        best_left = rows.render(
            "fast/best_left", rows=rows.rows, best=dialect.greatest(left), place=place
        )
        rows = rows.widened(f"BestLeft{place}", best_left, 1)
        name = f"Place{place}" if place < places else "Places"
        rank = softmax.rank_of_highest(dialect, left, score_at(place))
        rows = rows.widened(name, rows.render("fast/place", rank=rank, place=place), 1)
    return rows
