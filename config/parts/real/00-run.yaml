# For `make real`: the papers' config, pointed at the real data in ../shared.

results: results/real
mirror: ../shared/mirror
