objective: "A dependency cycle must raise CycleError, a new subclass of BuildError in build/errors.py. A dependency that two targets share is no cycle."
checks: ["python3 -m unittest -q test_build_order"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
