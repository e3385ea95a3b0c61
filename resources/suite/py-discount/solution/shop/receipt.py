def receipt(order):
    lines = [f"Subtotal {order.subtotal()}"]
    if order.discount():
        lines.append(f"Discount -{order.discount()}")
    lines.append(f"Total {order.total()}")
    return lines
