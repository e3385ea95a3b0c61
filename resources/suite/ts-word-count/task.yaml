objective: "Counting must work for any word, also for names that objects have built in."
checks: ["node --test word-count.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
