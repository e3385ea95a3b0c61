export async function retry<T>(work: (attempt: number) => Promise<T>, tries: number): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt);
    } catch (error) {
      if (attempt >= tries) throw error;
    }
  }
}
