objective: "The top scores are the numerically highest, and the given list keeps its order."
checks: ["node --test numeric-sort.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
