"""Every option, in groups, with its default, its help and its checks.

nbsql/api/requests/ says which groups each verb takes.
"""

from nbsql.options.deciding import DecisionOptions, GivenCosts, TopClasses
from nbsql.options.destination import Appending, Destination
from nbsql.options.drifting import DriftOptions
from nbsql.options.evaluating import ReportOptions, SplitOptions
from nbsql.options.group import Options, option
from nbsql.options.model import GivenEdges, ModelChoice, ModelOptions, Overwriting, PathName
from nbsql.options.parsing import Names, flag_of, names_of, pairs_of, require
from nbsql.options.rows import RowOptions, TypedRow
from nbsql.options.scoring import ExplainOptions, Inlining, ScoreColumns
from nbsql.options.scripts import DbtChoice, DeclaredClasses, DeclaredColumns, DialectChoice

__all__ = [
    "Appending",
    "DbtChoice",
    "DecisionOptions",
    "DeclaredClasses",
    "DeclaredColumns",
    "Destination",
    "DialectChoice",
    "DriftOptions",
    "ExplainOptions",
    "GivenCosts",
    "GivenEdges",
    "Inlining",
    "ModelChoice",
    "ModelOptions",
    "Names",
    "Options",
    "Overwriting",
    "PathName",
    "ReportOptions",
    "RowOptions",
    "ScoreColumns",
    "SplitOptions",
    "TopClasses",
    "TypedRow",
    "flag_of",
    "names_of",
    "option",
    "pairs_of",
    "require",
]
