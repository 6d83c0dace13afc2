"""Builds the sample corpus, exports it, and scores two stand-ins for a model on it.

It needs only the package repoquarry, and writes `dataset` and `bench` in the current folder.
"""

import repoquarry

built = repoquarry.build(sample=True, only="qna", context=True, out="dataset")
print(built)
assert repoquarry.verify(built)

exported = repoquarry.export(built, "bench", tokenizer="sample", prompt_tokens=256)
bench = repoquarry.open(exported)

# A real model would continue row["prompt"]. One stand-in copies the target of the assertion above,
# and the other knows the answers.
rows = list(bench.suite("cr_test"))
runs = {
    "copier": {row["id"]: row["target_above"] for row in rows},
    "oracle": {row["id"]: row["completion"] for row in rows},
}
scores = repoquarry.score(bench, runs)
print(scores)
assert scores["oracle"]["cr_test"]["exact_match"]["mean"] == 1
