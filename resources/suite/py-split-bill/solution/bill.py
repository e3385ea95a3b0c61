def split(total_cents, people):
    share, odd = divmod(total_cents, people)
    return [share + 1] * odd + [share] * (people - odd)
