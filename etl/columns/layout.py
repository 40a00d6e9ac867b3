"""From a file's name and header to the tables that it holds."""

from collections.abc import Iterable, Sequence

from etl.columns import synonyms
from etl.columns.mapping import Field, Section
from etl.headers import squeezed
from etl.merging import LOADED_FROM
from etl.tables import APPLICATIONS, EMPLOYMENT, ENTITIES, JOBS, MEMBERS, Table

Fields = dict[str, Field]
Layout = dict[Table, Fields]

_IDS = {"member_id": MEMBERS, "job_id": JOBS}


def fitting(
    sections: Iterable[Section], names: Sequence[str], named: Table | None, row: Sequence[str]
) -> list[Section]:
    """The sections whose headers are all in `row`. An id alone does not claim another table's file."""
    present = set(map(squeezed, row))
    return [
        section
        for section in sections
        if present.issuperset(map(squeezed, section.headers))
        and (
            section.names(*names)
            if section.file
            else named in (None, section.table) or {*section.fields} != {"id"}
        )
    ]


def find(named: Table | None, row: Sequence[str], sections: Sequence[Section]) -> Layout:
    """Empty unless `row` is a header. `named` is the table that the file's name gives, and `sections` fit."""
    present = {squeezed(header): header for header in reversed(row) if header}
    if named and squeezed(LOADED_FROM) in present:  # our own export, whose extra columns mean nothing else
        return _complete({named: _recognised(named, present, alone=True, synonymous=False)})

    mapped = {section.table: section.fields for section in sections}
    free = _without(present, mapped)
    held = _tables(named, mapped, free)
    wide = MEMBERS in held and JOBS in held
    main = APPLICATIONS if APPLICATIONS in held else None if wide else named or next(iter(held), None)
    layout = {}
    for table in held:
        found = _recognised(table, free, alone=table is main, skipped=mapped.get(table, ()))
        layout[table] = found | mapped.get(table, {})
    layout |= _beside(layout, _without(present, layout))

    for table, fields in layout.items():
        for column, entity in _IDS.items():
            if column in table.required and "id" in layout.get(entity, ()):
                fields.setdefault(column, layout[entity]["id"])
    if wide and "id" in layout[MEMBERS] and layout[MEMBERS]["id"] == layout[JOBS].get("id"):
        raise ValueError("both [members] and [jobs] of the mapping fit it. Give each section its file")
    return _complete(layout)


def _tables(named: Table | None, mapped: Layout, free: dict[str, str]) -> list[Table]:
    """Those that the mapping or the file's name gives, and the entities that its columns describe."""
    held = [*mapped, *filter(None, [named])]
    if named in (None, MEMBERS, APPLICATIONS):
        clear = {table: _recognised(table, free, alone=False) | mapped.get(table, {}) for table in ENTITIES}
        identified = [table for table in ENTITIES if "id" in clear[table]]
        described = [table for table in identified if len(clear[table]) > 1]
        if len(identified) == 2 and (described or held):
            held += [APPLICATIONS, *described]
        elif not held:
            held += described
    return list(dict.fromkeys(held))


def _recognised(
    table: Table, present: dict[str, str], alone: bool, synonymous: bool = True, skipped: Iterable[str] = ()
) -> Fields:
    """A header is read once, and as the column of its own name before any other."""
    free, fields = dict(present), {}
    wanted = [column.name for column in table.columns if column.name not in skipped]
    for name in wanted if alone else ():
        if header := free.pop(squeezed(name), None):
            fields[name] = Field(column=(header,))
    for name in wanted if synonymous else ():
        if name not in fields and (header := _first(synonyms.headers(table, name, alone), free)):
            fields[name] = Field(column=(free.pop(squeezed(header)),))
    if table is MEMBERS and synonymous and "name" in wanted and "name" not in fields:
        parts = (_first(words.split(), free) for words in synonyms.NAME_PARTS)
        if headers := tuple(filter(None, parts)):
            fields["name"] = Field(column=headers)
    return fields


def _beside(layout: Layout, free: dict[str, str]) -> Layout:
    found: Layout = {}
    for table, (entity, column, words) in synonyms.BESIDE.items():
        if entity in layout and table not in layout and (header := _first(words.split(), free)):
            del free[squeezed(header)]
            if table is EMPLOYMENT:
                found[table] = {column: Field(column=(header,)), "current": Field(constant=True)}
            else:
                found[table] = {column: Field(column=(header,), split=(",", "|", "\n"))}
    return found


def _complete(layout: Layout) -> Layout:
    return {table: fields for table, fields in layout.items() if fields.keys() >= {*table.required}}


def _first(candidates: Iterable[str], present: dict[str, str]) -> str | None:
    return next((present[header] for header in candidates if header in present), None)


def _without(present: dict[str, str], layout: Layout) -> dict[str, str]:
    taken = {squeezed(h) for fields in layout.values() for field in fields.values() for h in field.column}
    return {key: header for key, header in present.items() if key not in taken}
