def receipt(order):
    lines = [f"Subtotal {order.subtotal()}"]
    lines.append(f"Total {order.total()}")
    return lines
