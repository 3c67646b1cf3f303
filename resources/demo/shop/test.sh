#!/bin/sh
total=$(sh total.sh 2>/dev/null)
if [ "$total" != 30 ]; then
    echo "FAIL: the basket costs 30, not $total"
    exit 1
fi
echo "PASS: the basket costs 30"
