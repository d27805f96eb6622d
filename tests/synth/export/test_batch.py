from synth.export.batch import NUMBERED, Batch, Finished


def write(folder, names, skip=(), **options):
    batch = Batch(folder, names, **options)
    with batch.writing() as draft:
        for name in set(names) - set(skip):
            (draft / name).write_text(name)
            batch.publish([Finished.of(draft / name)])
    return {path.name for path in folder.glob("[!.]*")}


def test_commands_that_share_a_folder_clear_only_their_own_kind_of_file(tmp_path):
    write(tmp_path, ["a memo.wav"])
    write(tmp_path, ["0000.wav", "0001.wav"], clear=NUMBERED)
    assert write(tmp_path, ["0000.wav"], clear=NUMBERED) == {"a memo.wav", "0000.wav"}
    assert write(tmp_path, ["a memo.wav"]) == {"a memo.wav", "0000.wav"}  # still known as its own


def test_a_file_that_could_not_be_made_again_stays_on_record(tmp_path):
    write(tmp_path, ["a.wav", "b.wav"])
    write(tmp_path, ["a.wav", "b.wav"], skip=["b.wav"])
    assert write(tmp_path, ["b.wav"]) == {"a.wav", "b.wav"}
