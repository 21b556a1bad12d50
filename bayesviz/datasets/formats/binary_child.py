"""A program of its own: it reads another program's file from standard input, and writes Arrow tables.

Its arguments are the program's name, the encoding or "", and the limits. Its first line of output is empty,
or is the code of an InputError. It imports nothing of bayesviz, and only the library that it needs.
"""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import struct
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]

MEMORY_PER_BYTE = 12  # how much the process may use, for each byte that a file may hold when it is unpacked
DAY = 86_400
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 and 9999
# How each program's formats for dates and times begin. Each has its type, and the seconds in its unit.
TIME_FORMATS: dict[str, dict[str, tuple[str, float]]] = {
    "SPSS": {
        "DATETIME|YMDHMS": ("moment", 1),
        ".?DATE|QYR|MOYR|WKYR": ("day", 1),
        "TIME": ("time", 1),
        "[DM]TIME": ("duration", 1),
    },
    "Stata": {"%-?t[cC]": ("moment", 1e-3), "%-?t?d": ("day", DAY)},
    "SAS": {
        "DATETIME|DATEAMPM|(E|B|IS)8601D[TZ]": ("moment", 1),
        "TIME|TOD|HHMM|(E|B|IS)8601TM": ("time", 1),
        "DATE|YYMM|MMDDYY|DDMMYY|WEEKDAT|WORDDAT|MONYY|(E|B|IS)8601DA": ("day", DAY),
    },
}
EPOCHS = {"SPSS": "1582-10-14", "Stata": "1960-01-01", "SAS": "1960-01-01"}
R_DURATIONS = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}


class Refused(Exception):
    """Its argument is the code of an InputError."""


@dataclass
class Limits:
    rows: int
    columns: int
    cells: int
    size: int  # in bytes, unpacked

    def most_rows(self, columns: int, row_size: float) -> int:
        fitting = min(self.rows, self.cells // max(columns, 1), self.size // max(row_size, 1))
        return int(fitting) if columns <= self.columns else 0


@dataclass
class Variable:
    name: str
    values: Any  # an Arrow array
    about: dict[str, Any] = field(default_factory=dict)


@dataclass
class Sheet:
    name: str
    rows: int
    columns: int
    variables: Sequence[Variable] = ()  # none if it is over a limit
    about: dict[str, Any] = field(default_factory=dict)


def timed(seconds: Any, kind: str) -> Any:
    """Seconds since 1970, or of a duration, as an Arrow array. One that no calendar has is missing."""
    values: Any = np.ma.filled(np.ma.asarray(seconds, dtype=float), np.nan)
    is_real = (values >= FIRST_SECOND) & (values <= LAST_SECOND)
    counted = pa.array(np.round(np.where(is_real, values, 0) * 1e6).astype(np.int64), mask=~is_real)
    if kind in ("time", "duration"):
        is_clock = kind == "time" and not ((values < 0) | (values >= DAY)).any()
        return counted.view(pa.time64("us") if is_clock else pa.duration("us"))
    moments = counted.view(pa.timestamp("us"))
    return moments.cast(pa.date32(), safe=False) if kind == "day" else moments


def plain(values: Any) -> Any:
    """An Arrow array of a type that bayesviz knows. Any other values are written as text."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(values.indices, plain(values.dictionary), ordered=kind.ordered)
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):  # so that 5.1 does not become 5.0999999
        return values.cast(pa.string()).cast(pa.float64())
    if pa.types.is_float16(kind):
        return values.cast(pa.float64())
    if pa.types.is_primitive(kind) or pa.types.is_null(kind):
        return values
    with suppress(pa.ArrowException):
        return values.cast(pa.string())
    return pa.array([None if each is None else str(each) for each in values.to_pylist()], pa.string())


def read_statistics(content: bytes, program: str, encoding: str, limits: Limits) -> Iterator[Sheet]:
    """SPSS, Stata and SAS."""
    import pyreadstat

    sas = pyreadstat.read_xport if content.startswith(b"HEADER") else pyreadstat.read_sas7bdat
    reader: Any = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta, "SAS": sas}[program]
    iconv_name = codecs.lookup(encoding).name.replace("_", "-") if encoding else None

    def read(**options: Any) -> Any:
        common = {"encoding": iconv_name, "disable_datetime_conversion": True, "output_format": "dict"}
        try:
            return reader(io.BytesIO(content), **common, **options)
        except (pyreadstat.ReadstatError, UnicodeError) as error:
            if isinstance(error, UnicodeError) or re.search("convert string|character set", str(error)):
                raise Refused("declared_encoding") from None
            raise

    about = read(metadataonly=True, **({"user_missing": True} if program == "SPSS" else {}))[1]
    columns, rows = len(about.column_names), about.number_rows or 0  # some programs do not write the rows
    room = limits.most_rows(columns, sum(about.variable_storage_width.values()))
    values = read(row_limit=room + 1)[0] if rows <= room else {}  # a code for "missing" is read as None
    rows = len(next(iter(values.values()), range(rows)))
    if rows > room:
        yield Sheet("", rows, columns)
        return
    variables = [_variable(name, cells, about, program) for name, cells in values.items()]
    if program == "SPSS" and (weight := _spss_weight(content)) is not None:
        numeric = [each for each in variables if not pa.types.is_string(each.values.type)]
        numeric[weight].about["is_weight"] = True
    yield Sheet("", rows, columns, variables, {"encoding": about.file_encoding or encoding or "utf-8"})


def _variable(name: str, cells: list[Any], about: Any, program: str) -> Variable:
    stored, written = about.readstat_variable_types[name], about.original_variable_types.get(name) or ""
    values = pa.array(cells, {"string": pa.string(), "float": pa.float32()}.get(stored, pa.float64()))
    for start, (kind, unit) in TIME_FORMATS[program].items():
        if stored != "string" and re.match(start, written):
            epoch = np.datetime64(EPOCHS[program], "s").astype(int) if kind in ("day", "moment") else 0
            return Variable(name, timed(np.array(cells, dtype=float) * unit + epoch, kind))
    ranges = [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])]
    labels = [
        (code, label)
        for code, label in about.variable_value_labels.get(name, {}).items()
        if isinstance(code, str) == (stored == "string")
        and not any(low <= code <= high for low, high in ranges)
    ]
    is_measured = stored != "string" and about.variable_measure.get(name) in ("ordinal", "scale")
    is_ordered = is_measured or program == "Stata"  # Stata does not say, and pandas assumes so too
    missing = [] if stored == "string" else np.nan_to_num(ranges).tolist()
    found = {"labels": labels, "missing": missing, "is_measured": is_measured, "is_ordered": is_ordered}
    return Variable(name, plain(values), found)


def _spss_weight(content: bytes) -> int | None:
    """Which of the numeric variables is the weight. pyreadstat does not report it.

    The header gives its position among the dictionary's records, of which a long string has several.
    """
    order = "<" if content[64] else ">"
    (position,) = struct.unpack_from(f"{order}i", content, 76)
    start, numeric, width = 176, 0, 1
    for _ in range(position):
        _, width, has_label, missing = struct.unpack_from(f"{order}4i", content, start)
        label = 4 + -(-struct.unpack_from(f"{order}i", content, start + 32)[0] // 4) * 4 if has_label else 0
        start += 32 + label + 8 * abs(missing)
        numeric += width == 0
    return numeric - 1 if width == 0 else None


def read_parquet(content: bytes, program: str, encoding: str, limits: Limits) -> Iterator[Sheet]:
    from pyarrow import parquet

    about = parquet.read_metadata(pa.BufferReader(content))
    schema, rows = about.schema.to_arrow_schema(), about.num_rows
    size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
    if rows > limits.most_rows(len(schema), size / max(rows, 1)):
        yield Sheet("", rows, len(schema))
        return
    table = parquet.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
    variables = []
    for column, chunks in zip(table.schema, table.columns, strict=True):
        values = plain(chunks.combine_chunks())
        # A type of another program, such as pandas' periods, is stored as numbers that measure nothing.
        if b"ARROW:extension:name" in (column.metadata or {}):
            values = values.cast(pa.string())
        variables.append(Variable(re.sub(r"^__index_level_\d+__$", "index", column.name), values))
    yield Sheet("", rows, len(variables), variables)


def read_r(content: bytes, program: str, encoding: str, limits: Limits) -> Iterator[Sheet]:
    """Each data frame. Other objects are never converted, since a workspace may hold some that cannot be."""
    unpackers: dict[int, Callable[..., Any]] = {0x1F: gzip.open, ord("B"): bz2.open, 0xFD: lzma.open}
    if unpacker := unpackers.get(content[0]):
        stream = unpacker(io.BytesIO(content))
        if not re.match(rb"RD[XAB][23]\s|[XAB]\r?\n", content := stream.read(8)):
            raise Refused("other_format")
        if len(content := content + stream.read(limits.size)) > limits.size:
            raise MemoryError

    from rdata import conversion, parser

    try:
        parsed = parser.parse_data(content)
    except NotImplementedError:
        raise Refused("r_object") from None
    converter = conversion.SimpleConverter({}, default_encoding=encoding or parsed.extra.encoding or "utf-8")
    objects, link = {}, parsed.object
    while link.info.type is parser.RObjectType.LIST and link.tag:
        objects[converter.convert(link.tag)], link = link.value
    for name, frame in (objects or {"": parsed.object}).items():
        attributes = conversion.convert_attrs(frame, converter.convert) if _is_frame(frame) else {}
        if "data.frame" not in list(attributes.get("class", ())):
            continue
        variables = [
            variable
            for title, column in zip(attributes["names"], frame.value, strict=True)
            for variable in _r_variables(str(title), column, converter.convert)
        ]
        if (row_names := np.asarray(attributes["row.names"])).dtype.kind == "U":
            variables.insert(0, Variable("row_names", pa.array(row_names)))
        rows = len(variables[0].values) if variables else 0
        fits = rows <= limits.most_rows(len(variables), 8 * len(variables))
        about = {"encoding": converter.default_encoding}
        yield Sheet(name, rows, len(variables), variables if fits else (), about)


def _is_frame(item: Any) -> bool:
    """Whether it is a list that has row names."""
    link, tags = item.attributes, []
    while link and link.tag:
        tags.append((link.tag.referenced_object or link.tag).value.value)
        link = link.value[1]
    return bool(item.info.type.name == "VEC" and b"row.names" in tags)


def _r_variables(name: str, column: Any, convert: Callable[[Any], Any]) -> Iterator[Variable]:
    """A column may itself be a matrix. One that is a list is left out."""
    if column.info.type.name not in ("LGL", "INT", "REAL", "STR"):
        return
    about: Mapping[str, Any] = convert(column.attributes) if column.attributes else {}
    values = convert(column).tolist() if column.info.type.name == "STR" else column.value
    classes, texts = list(about.get("class", ())), list(about.get("levels", ()))
    if any(isinstance(each, bytes) for each in (*texts, *(values if isinstance(values, list) else ()))):
        raise Refused("declared_encoding")
    if "factor" in classes:
        array = pa.DictionaryArray.from_arrays(pa.array(values - 1), texts, ordered="ordered" in classes)
    elif "difftime" in classes:
        seconds = values * float(R_DURATIONS[about["units"][0]])
        array = timed(seconds, "time" if "hms" in classes else "duration")
    elif "Date" in classes:
        array = timed(values * float(DAY), "day")
    elif "POSIXct" in classes:
        array = timed(values, "moment").view(pa.timestamp("us", str(about.get("tzone", [""])[0]) or None))
    else:
        array = pa.array(values)
    if hasattr(labels := about.get("labels", ()), "coords"):  # R's way to hold the labels of SPSS and Stata
        pairs = zip(labels.values.tolist(), labels.coords["dim_0"].values.tolist(), strict=True)
        yield Variable(name, array, {"labels": list(pairs), "is_ordered": False, "is_measured": False})
        return
    rows = int(about.get("dim", [len(array)])[0])
    for at in range(count := len(array) // rows if rows else 1):
        yield Variable(name if count == 1 else f"{name}.{at + 1}", array[at * rows : (at + 1) * rows])


def read_matlab(content: bytes, program: str, encoding: str, limits: Limits) -> Iterator[Sheet]:
    """Each matrix, with the vector of the same length as its last column."""
    if content.startswith(b"MATLAB 7.3"):
        raise Refused("matlab_version")

    from scipy.io import loadmat, whosmat

    stored = whosmat(io.BytesIO(content))
    room = limits.size
    for at, (name, shape, kind) in enumerate(stored):
        if len(shape) != 2 or min(shape) < 2 or not re.fullmatch(r"double|single|u?int\d+|logical", kind):
            continue
        rows, columns = shape
        vectors = [
            other
            for other, its_shape, its_kind in (*stored[at + 1 :], *reversed(stored[:at]))
            if its_shape in ((rows,), (rows, 1), (1, rows)) and its_kind not in ("struct", "sparse")
        ]
        if rows > limits.most_rows(columns, 8 * columns) or (room := room - 8 * rows * columns) < 0:
            yield Sheet(name, rows, columns)
            continue
        found = loadmat(io.BytesIO(content), variable_names=[name, *vectors[:1]], squeeze_me=True)
        arrays = (*found[name].T, *(found[vector] for vector in vectors[:1]))
        variables = [Variable("", _matlab_array(each)) for each in arrays]
        choice = vectors[1:] and {"name": name, "vector": vectors[0], "vectors": vectors}
        yield Sheet(name, rows, len(variables), variables, {"choice": choice})


def _matlab_array(values: Any) -> Any:
    if values.dtype.kind in "iuf":
        return plain(pa.array(values.astype(values.dtype.newbyteorder("="))))
    return pa.array([str(each) if np.size(each) else None for each in values], pa.string())


def written(sheet: Sheet) -> Any:
    about = {"name": sheet.name, "rows": sheet.rows, "columns": sheet.columns, **sheet.about}
    fields = [
        pa.field(each.name, each.values.type, metadata={"about": json.dumps(each.about)})
        for each in sheet.variables
    ]
    schema, output = pa.schema(fields, {"about": json.dumps(about)}), pa.BufferOutputStream()
    table = pa.Table.from_arrays([each.values for each in sheet.variables], schema=schema)
    table.validate(full=True)
    with pa.ipc.new_stream(output, schema) as stream:
        stream.write_table(table)
    return output.getvalue()


def main(program: str, encoding: str, *numbers: str) -> bytes:
    limits = Limits(*map(int, numbers))
    if sys.platform == "linux":  # no other system enforces this limit
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_PER_BYTE * limits.size,) * 2)
    read = {"R": read_r, "MATLAB": read_matlab, "Parquet": read_parquet}.get(program, read_statistics)
    try:
        sheets = list(read(sys.stdin.buffer.read(), program, encoding, limits))
        if sum(each.values.nbytes for sheet in sheets for each in sheet.variables) > limits.size:
            raise MemoryError
        return b"\n" + b"".join(map(written, sheets))
    except MemoryError:
        return b"unpacked_too_large\n"
    except Refused as refusal:
        return f"{refusal}\n".encode()


if __name__ == "__main__":
    sys.stdout.buffer.write(main(*sys.argv[1:]))
