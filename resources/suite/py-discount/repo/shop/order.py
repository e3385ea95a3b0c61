from dataclasses import dataclass

TAX_PERCENT = 20


@dataclass
class Order:
    prices: list

    def subtotal(self):
        return sum(self.prices)

    def total(self):
        return self.subtotal() * (100 + TAX_PERCENT) // 100
