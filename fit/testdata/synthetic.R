# Writes synthetic.csv, and R's results on it to synthetic.json.
# Run from this folder: Rscript synthetic.R (needs ordinal and jsonlite).
library(ordinal)
invisible(Sys.setlocale("LC_COLLATE", "C"))
set.seed(1)
n <- 160
d <- data.frame(
  style = sample(c("plain", "empathic", "Constructive"), n, TRUE),
  place = sample(c("home", "ward"), n, TRUE),
  dose = sample(c(2, 5, 10), n, TRUE),
  `time taken` = round(rnorm(n), 2),
  age = sample(18:70, n, TRUE),
  check.names = FALSE
)
eta <- with(d, 0.9 * (style == "empathic") - 0.6 * (place == "ward") + 0.1 * dose + 0.5 * `time taken`)
d$rating <- findInterval(eta + rlogis(n), c(-2, -1, 0, 0.8, 1.6, 2.6)) + 1
d$agreed <- ifelse(eta + rlogis(n) > 0.5, "yes", "no")
d$helped <- rbinom(n, 1, plogis(eta))
d$months <- 12 * d$age
d$rating[c(3, 50)] <- NA
d$place[c(7, 50, 90)] <- NA
write.csv(d, "synthetic.csv", row.names = FALSE, quote = FALSE, na = "")

rows <- function(table) {
  data.frame(term = rownames(table), estimate = table[, 1], se = table[, 2],
             statistic = table[, 3], p = table[, 4], row.names = NULL)
}
entry <- function(tool, formula, reference = NULL) {
  for (column in names(reference)) d[[column]] <- relevel(factor(d[[column]]), reference[[column]])
  d$agreed <- factor(d$agreed)
  if (tool == "clm") d$rating <- factor(d$rating)
  f <- as.formula(formula)
  m <- switch(tool,
    lm = lm(f, d),
    glm = glm(f, binomial, d, control = list(epsilon = 1e-14)),
    clm = clm(f, data = d, control = list(gradTol = 1e-10)))
  if (tool == "glm") m <- update(m, start = coef(m)) # glm's errors lag a step behind
  table <- rows(coef(summary(m)))
  table <- table[!is.na(table$estimate), ]
  half <- table$se * if (tool == "lm") qt(0.975, m$df.residual) else qnorm(0.975)
  table$low <- table$estimate - half
  table$high <- table$estimate + half
  rownames(table) <- NULL
  cut <- table$term %in% names(m$alpha)
  Filter(Negate(is.null), list(
    formula = formula, tool = tool, reference_levels = reference, n = nobs(m),
    loglik = as.numeric(logLik(m)), aic = AIC(m), sigma = if (tool == "lm") sigma(m),
    coefficients = data.frame(table[!cut, ], row.names = NULL), thresholds = table[cut, ]))
}
entries <- list(
  entry("clm", "rating ~ style * place + `time taken`"),
  entry("clm", "rating ~ 1"),
  entry("clm", "rating ~ style + factor(dose)", list(style = "plain", dose = "10")),
  entry("clm", "rating ~ place:age + I(dose > 2)"),
  entry("clm", "rating ~ style:place"),
  entry("clm", "agreed ~ age + months"),
  entry("glm", "I(rating >= 5) ~ style * factor(dose)"),
  entry("glm", "agreed ~ 0 + style + place", list(agreed = "yes")),
  entry("glm", "helped ~ I(style == \"plain\") * `time taken`"),
  entry("glm", "I(style != 'empathic') ~ I(age<30) + I(dose <= 5.0) + I(`time taken` > -0.5)"),
  entry("lm", "rating ~ style:place"),
  entry("lm", "rating ~ style:place - 1"),
  entry("lm", "rating ~ place:style + style"),
  entry("lm", "rating ~ -1 + age + age:style + place:style"),
  entry("lm", "rating ~ style * place * age - style:place:age"),
  entry("lm", "rating ~ (style + age):(place + dose) + place"),
  entry("lm", "rating ~ style:place + place:factor(dose)"),
  entry("lm", "rating ~ months + age + place - place"),
  entry("lm", "I(rating == 4) ~ 0 + age + 1")
)
names(entries) <- sprintf("%s_%02d", sapply(entries, `[[`, "tool"), seq_along(entries))
lines <- sapply(entries, jsonlite::toJSON, auto_unbox = TRUE, digits = I(12))
writeLines(c("{", paste0('"', names(lines), '": ', lines, collapse = ",\n"), "}"), "synthetic.json")
