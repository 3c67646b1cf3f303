#!/bin/sh
total=0
while IFS=, read -r item count price; do
    echo "$count x $item" >&2
    total=$((total + price))
done <basket.csv
echo "$total"
