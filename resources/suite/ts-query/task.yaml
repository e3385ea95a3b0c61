objective: "Values are decoded (%XX, and + as a space), may hold =, and a key with no = has an empty value."
checks: ["node --test query.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
