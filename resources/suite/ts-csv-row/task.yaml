objective: "A quoted field may hold commas, and \"\" inside it is one quote."
checks: ["node --test csv-row.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
