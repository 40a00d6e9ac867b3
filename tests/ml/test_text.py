from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from graphdb.errors import NearhireError
from ml.config import TextConfig
from ml.text import views
from ml.text.cache import TextCache
from ml.text.encoder import Encoder
from ml.text.transformer import Tokenizer

TINY = "google/bert_uncased_L-2_H-128_A-2"


def encoder(folder, name=TINY):
    return Encoder(name, 16, TextCache(folder / "text.sqlite"), torch.device("cpu"))


@cache
def tokenizer():
    return AutoTokenizer.from_pretrained(TINY)


@torch.no_grad()
def test_batched_encoding_equals_one_text_at_a_time(tmp_path):
    texts = ["Nurse", "Senior data engineer", "Chef", "Nurse", "word " * 500, "Пилот 🙂"]
    model, batched = AutoModel.from_pretrained(TINY), encoder(tmp_path)
    for text, mean, tokens in zip(texts, batched.means(texts), batched.tokens(texts), strict=True):
        plain = model(
            **tokenizer()(text, truncation=True, max_length=16, return_tensors="pt")
        ).last_hidden_state[0]
        assert np.allclose(mean, plain.mean(0), atol=0.06)
        assert np.allclose(tokens, plain[1:-1], atol=0.06)
        assert len(batched.spans(text)) == len(tokens)
    assert not batched.means([""]).any()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["a", "nurse", "C++", "unbelievably", "数", "\u200b", "\n", *"     "])))
def test_reading_only_the_first_words_changes_no_token(pieces):
    text, loaded = "".join(pieces), tokenizer()
    plain = loaded(text, truncation=True, max_length=6)["input_ids"]
    assert Tokenizer(loaded, 6).ids([text])[0][0] == plain


def test_each_distinct_text_is_encoded_once_for_each_model_even_if_a_run_is_cut_short(tmp_path):
    encoded = []

    def encode(texts):
        for text in texts:
            if text == "stop":
                raise KeyboardInterrupt
            encoded.append(text)
            yield [np.array([len(text)])]

    def fetch(model, texts):
        found = {}
        TextCache(tmp_path / "text.sqlite").fetch(model, texts, encode, found.__setitem__)
        return [found[text].item() for text in texts]

    assert fetch("one", ["a", "bb", "a"]) == [1, 2, 1]
    with pytest.raises(KeyboardInterrupt):
        fetch("one", ["ccc", "stop"])
    assert fetch("one", ["ccc", "bb"]) == [3, 2]
    assert fetch("two", ["a"]) == [1]
    assert encoded == ["a", "bb", "ccc", "a"]


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(NearhireError, match="Cannot load the text encoder"):
        encoder(tmp_path, str(tmp_path / "no such" / "folder")).means(["text"])


def test_a_name_cannot_be_made_a_model_input():
    with pytest.raises(ValueError, match="remove name"):
        TextConfig(columns=("licence", "name"))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aÉé cC+#.\n\t\u00a0ﬁ数")))
def test_counting_each_word_once_equals_counting_whole_texts(texts):
    for vectorizer in views._LETTERS, views._WORDS:
        assert (views._counts(vectorizer, texts) != vectorizer.transform(["", *texts])[1:]).nnz == 0
