"""The signal script language, parsed into trees. Real scripts are sloppy, and what Open Rails forgives is forgiven."""

import re
from dataclasses import dataclass
from pathlib import Path

from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems, Where

MAX_SCRIPT_BYTES = 2 * 2**20
MAX_NESTING = 60
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_HEADING = re.compile(r"^[ \t}]*(REM[ \t]+)?SCRIPT[ \t]+([^\n]*)", re.MULTILINE)
_TOKEN = re.compile(r"\n|\d+\.?\d*|\w+|[=!<>]=|&&|\|\||[^\s#]")
_SPELLINGS = {"AND": "&&", "&": "&&", "OR": "||", "|": "||", "NOT": "!"}
_LOGIC, _RELATIONS, _ARITHMETIC = ("&&", "||"), ("==", "=", "!=", "<", "<=", ">", ">="), ("+", "-", "*", "/", "%")


@dataclass(frozen=True, slots=True)
class Invocation:
    name: str
    arguments: list["Expression"]
    line: int


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators have no precedence: they apply from left to right."""

    first: "Expression"
    rest: list[tuple[str, "Expression"]]


Expression = int | str | Invocation | Chain  # A str is a name.


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    value: Expression


@dataclass(frozen=True, slots=True)
class Choice:
    branches: list[tuple[Expression, list["Statement"]]]  # An `else` has the condition 1.


class Return:
    pass


Statement = Assignment | Choice | Invocation | Return


@dataclass(frozen=True, slots=True)
class Script:
    where: Where
    variables: frozenset[str]
    body: list[Statement] | None  # None if it could not be parsed.


def read_signal_scripts(path: Path, problems: Problems) -> dict[str, Script]:
    """By name in upper case. Of two with one name, the first counts."""
    text = _COMMENT.sub(_blanked, "\n".join(read_text(path, MAX_SCRIPT_BYTES).upper().splitlines()))
    before, *parts = _HEADING.split(text)
    scripts: dict[str, Script] = {}
    line = before.count("\n") + 1
    for disabled, heading, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name, where = heading.strip(), Where(path, line)
        if not disabled and name not in scripts:
            parser = _Parser(source, line)
            try:
                body = parser.script()
            except SyntaxError as error:
                body = None
                message = f"script {name}: {error.msg}; its signals show their most restrictive aspect"
                problems.warn(Where(path, parser.line), message)
            scripts[name] = Script(where, frozenset(parser.variables), body)
        line += source.count("\n")
    return scripts


def _blanked(comment: re.Match[str]) -> str:
    """One that is never closed is left, to be an error in its own script and not to hide all those after it."""
    if comment[0].startswith("/*") and not comment[0].endswith("*/"):
        return re.sub("//.*", "", comment[0])
    return " " + "\n" * comment[0].count("\n")


def _negated(value: Expression) -> Expression:
    return Chain(value, [("==", 0)])


class _Parser:
    def __init__(self, source: str, line: int) -> None:
        self._tokens: list[tuple[str, int]] = []
        for word in _TOKEN.findall(source):
            if word == "\n":
                line += 1
            else:
                self._tokens += [(part, line) for part in (("ELSE", "IF") if word == "ELSEIF" else (word,))]
        self._tokens.append(("", self._tokens[-1][1] if self._tokens else line))
        self._tokens.reverse()
        self._depth = 0
        self.variables: set[str] = set()

    @property
    def line(self) -> int:
        return self._tokens[-1][1]

    def script(self) -> list[Statement]:
        body: list[Statement] = []
        while self._next:
            body += [] if self._accept("}") else self._statement()
        return body

    @property
    def _next(self) -> str:
        return _SPELLINGS.get(word := self._tokens[-1][0], word)

    def _accept(self, *words: str) -> str:
        if (word := self._next) and word in words:
            self._tokens.pop()
            return word
        return ""

    def _unexpected(self, wanted: str) -> SyntaxError:
        found = f"'{self._next[:40]}'" if self._next else "the end of the script"
        return SyntaxError(f"expected {wanted}, found {found}")

    def _name(self) -> str:
        if not self._next.isidentifier() or self._next == "ELSE":
            raise self._unexpected("a name")
        return self._tokens.pop()[0]

    def _go_deeper(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise SyntaxError(f"it nests deeper than the limit of {MAX_NESTING}")

    def _statement(self) -> list[Statement]:
        self._go_deeper()
        statements: list[Statement] = []
        if self._accept("{"):
            while self._next and not self._accept("}"):
                statements += self._statement()
        elif self._accept("IF"):
            statements = [self._choice()]
        elif self._next in ("EXTERN", "FLOAT"):
            self._declaration()
        elif self._accept("RETURN"):
            statements = [Return()]
        elif self._next not in (";", ""):
            statements = [self._assignment_or_call()]
        self._accept(";")
        self._depth -= 1
        return statements

    def _declaration(self) -> None:
        is_own = not self._accept("EXTERN")
        self._accept("FLOAT")
        names = [self._name()]
        while self._accept(","):
            names.append(self._name())
        self._accept("(")
        self._accept(")")
        self.variables.update(names * is_own)

    def _assignment_or_call(self) -> Statement:
        name = self._name()
        if self._accept("=", "=="):
            return Assignment(name, self._condition())
        if self._next != "(":
            raise self._unexpected(f"'=' or '(' after {name[:40]}")
        return self._invocation(name)

    def _choice(self) -> Choice:
        branches = []
        while True:
            if self._next != "(":
                raise self._unexpected("'(' after IF")
            condition = self._condition()
            while self._accept(")"):
                pass
            branches.append((condition, self._statement()))
            if not self._accept("ELSE"):
                return Choice(branches)
            if not self._accept("IF"):
                return Choice([*branches, (1, self._statement())])

    def _condition(self) -> Expression:
        first, rest = self._test(), []
        while operator := self._accept(*_LOGIC):
            rest.append((operator, self._test()))
        return Chain(first, rest) if rest else first

    def _test(self) -> Expression:
        """A `!` covers a whole comparison, but only the first term of a sum."""
        negates = self._accept("!")
        value = self._term()
        if negates and self._next in _ARITHMETIC:
            value, negates = _negated(value), ""
        value = self._sum(value)
        if operator := self._accept(*_RELATIONS):
            value = Chain(value, [("==" if operator == "=" else operator, self._sum(self._term()))])
        return _negated(value) if negates else value

    def _sum(self, first: Expression) -> Expression:
        rest = []
        while operator := self._accept(*_ARITHMETIC):
            rest.append((operator, self._term()))
        return Chain(first, rest) if rest else first

    def _term(self) -> Expression:
        self._go_deeper()
        value: Expression
        if sign := self._accept("!", "-"):
            value = _negated(self._term()) if sign == "!" else Chain(0, [("-", self._term())])
        elif self._accept("("):
            value = self._condition()
            if not self._accept(")") and self._next != "{":
                raise self._unexpected("')'")
        elif self._next[:1].isdecimal():
            value = int(min(float(self._tokens.pop()[0]), 2**31 - 1))
        else:
            value = self._name()
            value = self._invocation(value) if self._next == "(" else value
        self._depth -= 1
        return value

    def _invocation(self, name: str) -> Invocation:
        line, arguments = self.line, []
        self._accept("(")
        while not self._accept(")") and self._next != "{":
            arguments.append(self._condition())
            if not self._accept(",") and self._next not in (")", "{"):
                raise self._unexpected("',' or ')'")
        return Invocation(name, arguments, line)
