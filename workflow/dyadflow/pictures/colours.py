"""The colours of labels and motion groups."""

# Okabe and Ito's, which stay apart for colour-blind readers, and then some more.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#8a8a00", "#7b3fa0", "#777777", "#8c564b"),
)


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
