"""The shape of graph and swap files. Haystack would ignore a misspelt key, so every unknown one is refused here."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from brain.pipelines.hints import unknown_name

_EXPECTED = {
    "dict_type": "a mapping of names to values",
    "model_type": "a mapping of names to values",
    "list_type": "a list",
    "string_type": "text",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_pattern_mismatch": "a name without dots",
}
_Name = Annotated[str, Field(pattern=r"^[^.]+$")]


class _Section(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and (problem := unknown_name("key", data, cls.model_fields)):
            raise ValueError(problem)
        return data


class _ComponentChange(_Section):
    type: str = ""
    init_parameters: dict[str, Any] | None = None


class _Component(_ComponentChange):
    type: str


class _Connection(_Section):
    sender: str
    receiver: str


class _Metadata(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    version: int = Field(default=1, ge=1)


class GraphFile(_Section):
    metadata: _Metadata | None = None
    components: dict[_Name, _Component] = Field(min_length=1)
    connections: list[_Connection] | None = None
    max_runs_per_component: int = 100
    connection_type_validation: bool = True
    # These three are Hayhooks' keys.
    inputs: dict[str, list[str]] | None = None
    outputs: dict[str, list[str]] | None = None
    streaming_components: Any = None

    @field_validator("inputs", "outputs", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: [paths] if isinstance(paths, str) else paths for name, paths in value.items()}
        return value


class _ConnectionChange(_Connection):
    graph: str


class _Insertion(_Section):
    graph: str
    component: str
    before: str = ""
    after: str = ""
    input: str = ""
    output: str = ""

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if bool(self.before) == bool(self.after):
            raise ValueError("give either 'before' (an input, as component.socket) or 'after' (an output).")
        return self


class SwapFile(_Section):
    description: Any = None
    #: Whether it may name components that no graph has, as one that turns some off may.
    skip_missing: bool = False
    components: dict[_Name, _ComponentChange] | None = None
    disconnect: list[_ConnectionChange] | None = None
    insert: list[_Insertion] | None = None
    connect: list[_ConnectionChange] | None = None

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.components or self.connect or self.disconnect):
            raise ValueError("it changes nothing. Give it 'components', 'connect' or 'disconnect'.")
        return self


def shape_problem(model: type[BaseModel], data: Any, prefix: str = "") -> str | None:
    """The first fault in `data` and its place. `prefix` goes before a component's name. No value is quoted."""
    try:
        model.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
    else:
        return None
    path = [part for part in fault["loc"] if part != "[key]"]
    if fault["type"] == "value_error":
        problem = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        problem = f"'{path.pop()}' is missing. Add it."
    else:
        problem = f"expected {_EXPECTED[fault['type']]}." if fault["type"] in _EXPECTED else f"{fault['msg']}."
    places = [f"entry {part + 1}" if isinstance(part, int) else f"'{part}'" for part in path]
    if len(path) > 1 and path[0] == "components":
        places[:2] = [f"component '{prefix}{path[1]}'"]
    elif prefix:
        places.insert(0, f"the graph in component '{prefix[:-1]}'")
    return f"{', '.join(places)}: {problem}" if places else problem
