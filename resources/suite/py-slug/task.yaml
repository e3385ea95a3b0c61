objective: "A slug has single hyphens between words, and none at its ends."
checks: ["python3 -m unittest -q test_slug"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
