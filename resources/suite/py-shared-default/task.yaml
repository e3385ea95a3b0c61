objective: "Calls that pass no tags must not share one list."
checks: ["python3 -m unittest -q test_shared_default"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
