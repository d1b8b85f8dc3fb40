"""Turns a signal script into nested Python functions. A script can reach only the functions that it is handed."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from runactivity.formats.problems import Problems, Where
from runactivity.formats.signal_script import Assignment, Chain, Choice, Expression, Invocation, Script, Statement

Variables = dict[str, int]
Value = Callable[[Any, Variables], int]  # Takes what the built-in functions work on.
Program = Callable[[Any, Variables], bool]  # Whether it has met a `return`.
LASTING = ("STATE", "DRAW_STATE")


def _quotient(left: int, right: int) -> int:
    return int(left / right) if right else 0


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
    "+": lambda left, right: _wrapped(left + right),
    "-": lambda left, right: _wrapped(left - right),
    "*": lambda left, right: _wrapped(left * right),
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right) if right else 0,
}


def _wrapped(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


class Compiler:
    def __init__(
        self,
        script: Script,
        constants: Mapping[str, int],
        functions: Mapping[str, Callable[..., int]],
        problems: Problems,
    ) -> None:
        self._script, self._constants, self._functions, self._problems = script, constants, functions, problems
        self._writable = script.variables.union(LASTING)

    def program(self, statements: list[Statement]) -> Program:
        steps = [self._statement(statement) for statement in statements]

        def run(context: Any, variables: Variables) -> bool:
            for step in steps:  # noqa: SIM110 (a generator costs more than the steps do)
                if step(context, variables):
                    return True
            return False

        return steps[0] if len(steps) == 1 else run

    def _statement(self, statement: Statement) -> Program:
        match statement:
            case Assignment(name, value):
                return self._assignment(name if name in self._writable else "", self._value(value))
            case Invocation():
                return self._assignment("", self._value(statement))
            case Choice(branches):
                return self._choice([(self._value(condition), self.program(body)) for condition, body in branches])
        return lambda context, variables: True

    @staticmethod
    def _assignment(name: str, value: Value) -> Program:
        def assign(context: Any, variables: Variables) -> bool:
            variables[name] = int(value(context, variables))
            return False

        return assign

    @staticmethod
    def _choice(branches: list[tuple[Value, Program]]) -> Program:
        def choose(context: Any, variables: Variables) -> bool:
            for condition, body in branches:
                if condition(context, variables):
                    return body(context, variables)
            return False

        return choose

    def _value(self, expression: Expression) -> Value:
        match expression:
            case Chain(first, rest):
                return self._chain(self._value(first), [(_OPERATORS[sign], self._value(term)) for sign, term in rest])
            case Invocation():
                return self._invocation(expression)
            case str(name) if name in self._writable:
                return lambda context, variables: variables.get(name, 0)
            case str(name) if name in self._functions:
                return self._invocation(Invocation(name, [], 0))
        constant = self._constants.get(expression, 0) if isinstance(expression, str) else expression
        return lambda context, variables: constant

    @staticmethod
    def _chain(first: Value, rest: list[tuple[Callable[[int, int], int], Value]]) -> Value:
        def evaluate(context: Any, variables: Variables) -> int:
            # Every term is worked out, as some functions have effects.
            result = first(context, variables)
            for combine, term in rest:
                result = combine(result, term(context, variables))
            return result

        return evaluate

    def _invocation(self, call: Invocation) -> Value:
        if (function := self._functions.get(call.name)) is None:
            where = Where(self._script.where.file, call.line)
            self._problems.warn(where, f"there is no function {call.name.lower()}; taking its value as 0")
            return self._value(0)
        wanted = function.__code__.co_argcount - 1
        arguments = [self._value(argument) for argument in [*call.arguments, *[0] * wanted][:wanted]]
        if wanted == 1:
            (only,) = arguments
            return lambda context, variables: function(context, only(context, variables))
        return lambda context, variables: function(context, *[argument(context, variables) for argument in arguments])
