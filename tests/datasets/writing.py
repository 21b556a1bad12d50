"""Write a DataFrame in each format that bayesviz reads, with other people's writers."""

import pandas as pd
import pyreadstat
import rdata
import xlwt
from scipy.io import savemat


def _as_text(frame):
    """As a program that has only numbers and text would hold it."""
    return frame.assign(
        **{
            name: frame[name].astype(str).astype(object)
            for name in frame
            if frame[name].dtype.kind not in "iuf"
        }
    )


def _with_value_labels(write):
    def to_file(frame, path):
        coded = [name for name in frame if isinstance(frame[name].dtype, pd.CategoricalDtype)]
        labels = {name: dict(enumerate(frame[name].cat.categories, 1)) for name in coded}
        codes = {name: frame[name].cat.codes + 1.0 for name in coded}
        write(frame.assign(**codes), path, variable_value_labels=labels)

    return to_file


def _xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(frame), *_as_text(frame).to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell if cell == cell else "")
    book.save(path)


def _arff(frame, path):
    kinds = ("numeric" if frame[name].dtype.kind in "iuf" else "string" for name in frame)
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(frame, kinds, strict=True))
    path.write_text(f"@relation r\n{head}@data\n" + frame.to_csv(index=False, header=False, na_rep="?"))


def _orange(frame, path):
    kinds = "\t".join("c" if frame[name].dtype.kind in "iuf" else "d" for name in frame)
    head, body = frame.to_csv(index=False, sep="\t").split("\n", 1)
    path.write_text(f"{head}\n{kinds}\n\n{body}")


def _for_r(frame):
    return frame.assign(
        **{name: frame[name].astype(str).astype(object) for name in frame.select_dtypes("datetime")}
    )


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "de.csv": lambda frame, path: frame.to_csv(
        path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y"
    ),
    "ja.csv": lambda frame, path: frame.to_csv(
        path, index=False, date_format="%Y年%m月%d日", encoding="utf-8-sig"
    ),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", date_format="%d-%b-%y", na_rep="NA"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "xls": _xls,
    "arff": _arff,
    "tab": _orange,
    "sav": _with_value_labels(pyreadstat.write_sav),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "xpt": lambda frame, path: pyreadstat.write_xport(
        frame.astype(dict.fromkeys(frame.select_dtypes("category"), str)), path
    ),
    "rds": lambda frame, path: rdata.write_rds(path, _for_r(frame)),
    "rda": lambda frame, path: rdata.write_rda(path, {"frame": _for_r(frame)}),
    "parquet": lambda frame, path: frame.to_parquet(path, index=False),
    "mat": lambda frame, path: savemat(
        path, {"X": frame.iloc[:, :-1].to_numpy(float), "y": frame.iloc[:, -1].to_numpy(object)}
    ),
}


def written(frame, kind, folder):
    WRITERS[kind](frame, path := folder / f"table.{kind}")
    return path
