import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from typing import Any
from unittest.mock import Mock

import pytest

from harness.model.errors import JudgeError
from harness.store import Store, key_of


def age(folder):
    """Makes all that is in the cache older, keeping its order."""
    for path in folder.glob("*/*/*"):
        then = path.stat().st_mtime - 100
        os.utime(path, (then, then))


def test_entries_outlive_a_command(tmp_path):
    with Store(tmp_path) as store:
        digest = store.add_bytes(b"data")
        store.remember(key_of("a"), {"b": [1]})
        store.folder(key_of("c"), lambda folder: (folder / "x").write_text("y"))
    with Store(tmp_path) as store:
        assert store.has(digest)
        assert store.path(digest).read_bytes() == b"data"
        assert store.recall(key_of("a"), Any) == {"b": [1]}
        assert store.recall(key_of("other"), Any) is None
        assert (store.folder(key_of("c"), pytest.fail) / "x").read_text() == "y"
        assert not store.has(key_of("c"))


def test_damaged_entries_count_as_missing(tmp_path):
    with Store(tmp_path) as store:
        digest = store.add_bytes(b"data")
        store.remember("key", 1234)
        folder = store.folder("key", lambda folder: (folder / "x").write_text("whole"))
    for path in (store.path(digest), next(tmp_path.glob("*/records/key")), folder / "x"):
        path.chmod(0o644)
        path.write_bytes(path.read_bytes()[:-1])
    with Store(tmp_path) as store:
        assert not store.has(digest)
        assert store.path(store.add_bytes(b"data")).read_bytes() == b"data"
        assert store.recall("key", Any) is None
        folder = store.folder("key", lambda folder: (folder / "x").write_text("again"))
        assert (folder / "x").read_text() == "again"


def test_a_fill_that_fails_saves_nothing(tmp_path):
    def fill(folder):
        (folder / "half").write_text("")
        raise KeyboardInterrupt

    with Store(tmp_path) as store:
        with pytest.raises(KeyboardInterrupt):
            store.folder("key", fill)
        assert list(store.folder("key", lambda folder: None).iterdir()) == []


def test_commands_that_fill_one_folder_at_once_agree(tmp_path):
    def command(number):
        def fill(folder):
            time.sleep(0.05)
            (folder / "who").write_text(str(number))

        with Store(tmp_path) as store:
            return (store.folder("key", fill) / "who").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(command, range(4)))) == 1


def test_the_cap_drops_the_least_recently_used(tmp_path):
    digests = []
    for letter in b"abc":
        with Store(tmp_path) as store:
            digests.append(store.add_bytes(bytes([letter]) * 8192))
        age(tmp_path)
    with Store(tmp_path) as store:
        assert store.has(digests[0])
    age(tmp_path)
    with Store(tmp_path, cap_bytes=3 * 8192) as store:
        digests.append(store.add_bytes(b"d" * 8192))
    assert [store.path(digest).exists() for digest in digests] == [True, False, True, True]


def test_nothing_is_dropped_from_under_a_running_command(tmp_path):
    with Store(tmp_path) as store:
        used, unused = store.add_bytes(b"used"), store.add_bytes(b"unused")
    age(tmp_path)
    with Store(tmp_path) as running:
        assert running.has(used)
        with Store(tmp_path, cap_bytes=1) as other:
            other.add_bytes(b"new")
            other.clear()
        assert running.path(used).exists()
        assert not running.path(unused).exists()


def test_clearing_spares_a_users_files_and_takes_a_dead_commands(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files" / "mine").write_text("mine")
    with Store(tmp_path) as store:
        store.add_bytes(b"data")
    litter = next(tmp_path.glob("*/leases")) / "dead"
    litter.mkdir()
    (litter / "held").write_text("")
    with Store(tmp_path) as store:
        assert store.clear() > 0
        assert store.size_bytes() == 0
    assert (tmp_path / "files" / "mine").exists()
    assert not litter.exists()


def test_a_cache_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(JudgeError, match="HARNESS_CACHE_DIR"), Store(tmp_path / "file" / "cache"):
        pass


def test_the_cap_holds_over_many_commands_that_each_add_a_little(tmp_path):
    for number in range(12):
        with Store(tmp_path, cap_bytes=5 * 8192) as store:
            store.add_bytes(bytes([number]) * 8192)
            store.folder(str(number), lambda folder: (folder / "file").write_text("x"))
        age(tmp_path)
        assert store.size_bytes() <= 5 * 8192


def test_what_a_killed_command_wrote_counts_toward_the_cap(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        store.add_bytes(b"first")
    killed = Store(tmp_path).__enter__()
    large = killed.add_bytes(b"x" * 100_000)
    os.close(killed._lease._descriptor)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), Store(tmp_path) as store:
        patch.setattr("harness.store.usage.survey", Mock(side_effect=KeyboardInterrupt))
        store.add_bytes(b"its survey is cut short")
    age(tmp_path)
    with Store(tmp_path, cap_bytes=50_000) as store:
        store.add_bytes(b"last")
    assert not store.path(large).exists()


def zeroed(path):
    path.chmod(0o755)
    path.write_bytes(bytes(path.stat().st_size))


def replaced_by(make):
    def damage(path):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        make(path)

    return damage


DAMAGE = {
    "zeroed": lambda path: path.is_file() and zeroed(path),
    "no permissions": lambda path: path.chmod(0),
    "no x bit": lambda path: path.chmod(0o644),
    "a folder": replaced_by(lambda path: (path / "inner").mkdir(parents=True)),
    "a file": replaced_by(lambda path: path.write_text("1\n")),
    "a pipe": replaced_by(os.mkfifo),
    "a loop": replaced_by(lambda path: path.symlink_to(path.name)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_path_of_the_cache_is_mended(tmp_path, damage):
    def fill(folder):
        (folder / "bin").mkdir()
        (folder / "bin/program").write_text("code")
        (folder / "bin/program").chmod(0o755)

    def command(cache):
        with Store(cache) as store:
            assert store.path(store.add_bytes(b"data")).read_bytes() == b"data"
            assert store.recall("key", Any) in (None, 12)
            store.remember("key", 12)
            assert store.recall("key", Any) == 12
            program = store.folder("key", fill) / "bin/program"
            assert (program.read_text(), os.access(program, os.X_OK)) == ("code", True)

    command(tmp_path / "whole")
    names = [path.relative_to(tmp_path / "whole") for path in (tmp_path / "whole").rglob("*")]
    assert len(names) > 10
    for number, name in enumerate(names):
        cache = shutil.copytree(tmp_path / "whole", tmp_path / str(number))
        DAMAGE[damage](cache / name)
        command(cache)


def test_an_entry_under_another_key_counts_as_missing(tmp_path):
    with Store(tmp_path) as store:
        store.remember("one", 1)
        store.folder("one", lambda folder: (folder / "x").touch())
    record, folder = tmp_path.glob("*/*/one")
    for path in (record, folder):
        path.rename(path.with_name("two"))
    with Store(tmp_path) as store:
        assert store.recall("two", Any) is None
        assert list(store.folder("two", lambda folder: None).iterdir()) == []


def test_a_damaged_total_does_not_lift_the_cap(tmp_path):
    with Store(tmp_path) as store:
        large = store.add_bytes(b"x" * 100_000)
    total = next(tmp_path.glob("*/total"))
    assert total.read_bytes().endswith(b"102400")
    total.write_bytes(total.read_bytes().replace(b"102400", b"002400"))
    age(tmp_path)
    with Store(tmp_path, cap_bytes=50_000) as store:
        store.add_bytes(b"last")
    assert not store.path(large).exists()


def test_a_record_is_lost_with_a_file_that_it_names(tmp_path):
    kind = tuple[str, str, Fraction]
    with Store(tmp_path) as store:
        value = store.add_bytes(b"answer"), "name \udcff", Fraction(1, 3)
        assert store.memo("key", kind, lambda: value) == value
    with Store(tmp_path) as store:
        assert store.memo("key", kind, pytest.fail) == value
        store.path(value[0]).unlink()
    with Store(tmp_path) as store:
        assert store.recall("key", kind) is None


def test_a_tiny_file_is_written_only_when_its_path_or_a_record_needs_it(tmp_path):
    contents = {"tiny": b"1 2\n", "named": b"3\n", "large": b"7" * 5000}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    with Store(tmp_path / "cache") as store:
        tiny, named, large = (store.hold_file(tmp_path / name) for name in contents)
        (tmp_path / "tiny").write_bytes(b"changed since")
        assert (store.content(tiny), store.size_of(tiny)) == (b"1 2\n", 4)
        assert [path.name for path in tmp_path.glob("cache/*/files/*")] == [large]
        assert store.content(large).read_bytes() == contents["large"]
        assert store.path(tiny).read_bytes() == b"1 2\n"
        store.remember("key", named)
    with Store(tmp_path / "cache") as store:
        assert store.path(store.recall("key", str)).read_bytes() == b"3\n"
