"""The paper's way to a word's neighbours: gensim's most_similar and a t-SNE for each period.

Run with a folder of saved models, it answers one word; without a word, it serves a bare Dash app.
"""

import sys
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors
from sklearn.manifold import TSNE


def maps(models: list[Any], word: str) -> list[tuple[list[str], Any]]:
    found = []
    for model in models:
        words = [word, *(other for other, _ in model.most_similar(word, topn=20))]
        found.append((words, TSNE(init="pca", perplexity=5).fit_transform(model[words])))
    return found


def serve(models: list[Any]) -> None:
    from dash import Dash, Input, Output, dcc, html
    from waitress import create_server

    app = Dash(__name__, compress=True)
    app.layout = html.Div([dcc.Location(id="address"), dcc.Graph(id="map")])

    @app.callback(Output("map", "figure"), Input("address", "hash"))
    def draw(fragment: str) -> dict[str, Any]:
        word = bytes.fromhex(fragment[1:]).decode()
        frames = [
            {
                "data": [
                    {"x": points[:, 0], "y": points[:, 1], "text": words, "mode": "markers+text"}
                ]
            }
            for words, points in maps(models, word)
        ]
        return frames[0] | {"frames": frames, "layout": {"title": {"text": word}}}

    server: Any = create_server(app.server, host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}/", file=sys.stderr, flush=True)
    server.run()


if __name__ == "__main__":
    saved = sorted(Path(sys.argv[1]).glob("*.kv"))
    loaded = [KeyedVectors.load(str(file), mmap="r") for file in saved]
    if sys.argv[2:]:
        print(maps(loaded, sys.argv[2]))
    else:
        serve(loaded)
