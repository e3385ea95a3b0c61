objective: "A partly filled last page counts as a page."
checks: ["python3 -m unittest -q test_page_count"]
held_out: { files: ["hidden/**"], checks: ["python3 -m unittest -q hidden.test_more"] }
