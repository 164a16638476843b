"""The signs by which readers, searches and the check all know an amount of money."""

CURRENCY_SIGNS = "$€£¥₹₩₽₺₪฿"  # to stand within a character class
