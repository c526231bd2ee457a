# Writes values.json, R's answers on small inputs. Run it in this folder: Rscript make_values.R
library(impute)
library(jsonlite)
library(statmod)
set.seed(1)

fisher_grid <- function(n1, n2) {
  p <- function(x, y) fisher.test(matrix(c(x, n1 - x, y, n2 - y), 2))$p.value
  outer(0:n1, 0:n2, Vectorize(p))
}

fisher <- lapply(list(c(23, 10), c(7, 7), c(12, 1)), function(n) {
  list(n1 = n[1], n2 = n[2], p = fisher_grid(n[1], n[2]))
})

counts <- matrix(rpois(9 * 6, 3), 9, 6)
counts[9, 1] <- 40
adjusted <- rep(NA, length(counts))
adjusted[rep(seq_along(counts), counts)] <- p.adjust(rep(fisher_grid(8, 5), counts), "BH")

draws <- 20000
cases <- list(c(21 / 23, 0.1, 23, 10), c(19 / 23, 0.3, 23, 10), c(1, 0.5, 8, 6), c(0.6, 0.6, 15, 15))
power <- lapply(cases, function(case) {
  chances <- outer(dbinom(0:case[3], case[3], case[1]), dbinom(0:case[4], case[4], case[2]))
  list(
    p1 = case[1], p2 = case[2], n1 = case[3], n2 = case[4], draws = draws,
    exact = sum(chances[fisher_grid(case[3], case[4]) < 0.05]),
    statmod = power.fisher.test(case[1], case[2], case[3], case[4], nsim = draws)
  )
})

values <- round(matrix(rnorm(40 * 8, 5, 2), 40, 8), 3)
values[sample(length(values), 45)] <- NA
# Too many gaps to have neighbours. Two such genes, as R fills a lone one with zeros.
values[3:4, 1:6] <- NA
values[1, 1] <- 0 # R counts this one cell as zero when it takes the means of columns
imputed <- lapply(c(1, 3), function(k) {
  list(k = k, filled = suppressWarnings(impute.knn(values, k = k)$data))
})

versions <- lapply(c(base = "base", impute = "impute", statmod = "statmod"), function(name) {
  as.character(packageVersion(name))
})
write_json(
  list(
    versions = versions, fisher = fisher, power = power,
    adjusted = list(counts = counts, q = matrix(adjusted, 9, 6)),
    impute = list(values = values, results = imputed)
  ),
  "values.json",
  auto_unbox = TRUE, digits = NA, na = "null"
)
