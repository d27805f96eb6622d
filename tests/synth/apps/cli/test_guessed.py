def test_guessed_words_can_be_corrected_and_given_back(unisel, tmp_path):
    text, path = "Snarbly met Roylott. Roylott left.", tmp_path / "guessed.txt"
    listed = unisel("text", text, "--guessed")[1]
    assert [line.split()[0] for line in listed.splitlines()] == ["Roylott", "Snarbly"]
    path.write_text(listed.replace(listed.split()[1], "roy-LOT"))
    assert "R OY0 L AA1 T" in unisel("text", text, "--phones", "--lexicon", path)[1]
    assert unisel("text", text, "--guessed", "--lexicon", path)[1] == ""
