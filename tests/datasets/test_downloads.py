import gzip
import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pooch
import pytest
import yaml

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import checked_config, load_dataset
from synthtrial.datasets.reading import download

ARFF = b"""@relation r
@attribute kind {a,b}
@attribute x real
@attribute mouse real
@attribute batch real
@data
a,1.5,3,1
b,2.5,9,1
a,0.5,4,2
"""
CHECKSUM = "sha256:" + hashlib.sha256(ARFF).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `tmp_path` on loopback, also as OpenML, and lists the requests in `.asked`."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            if "packed" in self.path:
                self.send_header("Content-Encoding", "gzip")
            super().end_headers()

        def log_request(self, *_):
            server.asked.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/"
    (tmp_path / "a.arff").write_bytes(ARFF)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setattr(download, "OPENML", server.url)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def fetch(source, **keys):
    return load_dataset("a", checked_config(source=source, **keys))


def test_a_url_is_downloaded_once_and_again_if_the_copy_is_damaged(server, tmp_path):
    for _ in range(2):
        assert fetch(server.url + "a.arff", checksum=CHECKSUM, label="kind").classes == ("a", "b")
    assert server.asked == ["/a.arff"]
    next((tmp_path / "cache").iterdir()).write_bytes(ARFF.replace(b"1.5", b"7.5"))
    assert fetch(server.url + "a.arff", checksum=CHECKSUM, label="kind").values[0, 0] == 1.5


def test_failed_downloads_are_named_and_not_kept(server, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="needs `checksum"):
        fetch(server.url + "a.arff")
    with pytest.raises(UserError, match="does not have the checksum"):
        fetch(server.url + "a.arff", checksum="0" * 64)
    with pytest.raises(UserError, match="404"):
        fetch(server.url + "b.arff", checksum=CHECKSUM)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        fetch(server.url + "a.arff", checksum=CHECKSUM)
    assert not list((tmp_path / "cache").iterdir())


def test_openml_names_the_label_and_what_to_ignore(server, tmp_path):
    (tmp_path / "7").write_text("<html>Down for maintenance</html>")
    with pytest.raises(UserError, match="no description"):
        fetch("openml:7")
    description = {
        "url": server.url + "a.arff",
        "md5_checksum": hashlib.md5(ARFF).hexdigest(),
        "default_target_attribute": "kind",
        "row_id_attribute": "mouse",
        "ignore_attribute": ["batch"],
    }
    (tmp_path / "7").write_text(json.dumps({"data_set_description": description}))
    for _ in range(2):
        dataset = fetch("openml:7")
        assert (dataset.label_name, dataset.columns) == ("kind", ("x",))
    assert server.asked == ["/7", "/7", "/a.arff"]


def test_the_open_study_needs_no_local_file():
    study = yaml.safe_load((Path(__file__).parents[2] / "config/open-study.yaml").read_text())
    assert [DatasetConfig(**keys).is_file for keys in study["datasets"].values()] == [False] * 5


def test_openml_with_several_targets_and_deactivated(server, tmp_path):
    description = {
        "url": server.url + "a.arff",
        "md5_checksum": hashlib.md5(ARFF).hexdigest(),
        "default_target_attribute": "kind,batch",
        "status": "deactivated",
    }
    (tmp_path / "7").write_text(json.dumps({"data_set_description": description}))
    with pytest.raises(UserError, match="Set `label`"):
        fetch("openml:7")
    dataset = fetch("openml:7", label="kind")
    assert dataset.left_out == {"batch": "another target on OpenML"}
    assert '"deactivated"' in dataset.notes[0]


@pytest.mark.parametrize("name", ["packed.arff.gz", "packed.arff"])
def test_a_download_with_a_content_encoding(name, server, tmp_path):
    (tmp_path / name).write_bytes(packed := gzip.compress(ARFF))
    checksum = hashlib.sha256(packed if name.endswith(".gz") else ARFF).hexdigest()
    assert fetch(server.url + name, checksum=checksum, label="kind").classes == ("a", "b")
