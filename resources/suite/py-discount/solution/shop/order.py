from dataclasses import dataclass

TAX_PERCENT = 20


@dataclass
class Order:
    prices: list
    percent_off: int = 0

    def subtotal(self):
        return sum(self.prices)

    def discount(self):
        return self.subtotal() * self.percent_off // 100

    def total(self):
        return (self.subtotal() - self.discount()) * (100 + TAX_PERCENT) // 100
