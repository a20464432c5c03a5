#!/bin/sh
# A step of a deployment pipeline: redeploy only when another plan is clearly better at today's sizes.
# Usage: deploy.sh ORDERS CUSTOMERS. It keeps the deployed plan in deployed.json.
set -eu
set -- enrich-orders --model measured --at "orders=$1" --at "customers=$2"

deploy() {
    breakeven ask "$@" --best-only -o next.json
    breakeven report "$@" -o report.svg
    # Your own rollout goes here. next.json names the system of each operator.
    mv next.json deployed.json
}

verdict=1
if [ -f deployed.json ]; then
    breakeven check "$@" --deployed deployed.json --tolerated-regret 15% && verdict=0 || verdict=$?
fi
case $verdict in
    0) ;;
    1) deploy "$@" ;;
    3) echo "Keeping the plan. 'breakeven suggest' says which runs would settle it." ;;
    *) exit "$verdict" ;;
esac
