"""A Dataset as plain values."""


def entries(rows):
    return [[str(entry) for entry in rows.row(i)] for i in range(len(rows))]


def classes(dataset):
    return {label: entries(rows) for label, rows in dataset.classes.items()}


def remarks(dataset):
    return [
        (say.key.removeprefix("table."), *[v for name, v in say.args.items() if name != "file"])
        for say in dataset.remarks
    ]
