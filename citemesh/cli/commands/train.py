import citemesh
from citemesh.cli.options import ModelOption, WarehouseOption, WhereOption
from citemesh.cli.terminal import counted, shown_progress


def command(
    where: WhereOption = None, model: ModelOption = None, warehouse: WarehouseOption = None
) -> None:
    """Train a model on the labelled documents, and print its held-out scores."""
    with shown_progress() as progress:
        trained = citemesh.open_warehouse(warehouse).train(where, model, progress=progress)
    print_card(trained)


def print_card(trained: "citemesh.TrainedModel") -> None:
    corpus, held_out = trained.card["trained_on"], trained.card["held_out"]
    years = f" of {corpus['first_year']}-{corpus['last_year']}" if corpus["first_year"] else ""
    print(
        f"Trained on {counted(corpus['count_documents'], 'document')}{years} "
        f"with {counted(corpus['count_descriptors'], 'heading')}.\n"
        f"Held-out estimate ({counted(held_out['count_documents'], 'document')}): "
        f"micro-F {held_out['micro_f']:.3f}, precision {held_out['micro_precision']:.3f}, "
        f"recall {held_out['micro_recall']:.3f}; cut-off {trained.card['cut_off']:.2f}.\n"
        f"Saved to {trained.path}"
    )
