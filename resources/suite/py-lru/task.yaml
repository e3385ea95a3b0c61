objective: "Reading or rewriting a key makes it the most recently used."
checks: ["python3 -m unittest -q test_lru"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
