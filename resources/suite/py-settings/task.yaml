objective: "Nested settings are merged key by key at any depth, and the defaults are never changed."
checks: ["python3 -m unittest -q test_settings"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
