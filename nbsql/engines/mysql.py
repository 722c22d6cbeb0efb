"""MySQL, where it differs from MariaDB."""

from dataclasses import replace

from nbsql.engines.mariadb import MariaDB, MySQLSession, look_alike
from nbsql.query.facts import ConstantsStyle
from nbsql.sessions.engine import Engine


class MySQL(MariaDB):
    name = "mysql"
    client = replace(MariaDB.client, command="mysql DATABASE < SCRIPT")
    constants_style: ConstantsStyle = "union of rows"


ENGINE = Engine(
    dialect=MySQL(),
    driver="mysql+pymysql",
    extra="mysql",
    session=MySQLSession,
    executed_in_ci=True,
    look_alike=look_alike,
)
