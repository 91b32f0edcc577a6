# Writes effects.csv, and R's results on it to effects.json. Run it in this folder.
library(psych)
library(boot)
set.seed(7)

d <- expand.grid(vignette = 1:8, participant = 1:24)
d$arm <- c("b", "a", "c")[1 + (d$participant > 6) + (d$participant > 14)] # between people
d$tone <- c("warm", "cold")[1 + d$vignette %% 2] # within people
trait <- rnorm(24)[d$participant] + rnorm(8)[d$vignette]
d$y <- round(exp(0.5 * (trait + rnorm(192))) + (d$arm == "c") + 0.5 * (d$tone == "warm"), 3)
d$gappy <- ifelse(runif(192) < 0.3, NA, d$y)
for (i in 1:4) d[[paste0("q", i)]] <- pmin(7, pmax(1, round(4 + (-1)^(i == 2) * trait + rnorm(192, sd = i / 2))))
d$q3[c(5, 50)] <- NA
write.csv(d, "effects.csv", row.names = FALSE, na = "", quote = FALSE)

hedges <- function(a, b) {
  df <- length(a) + length(b) - 2
  pooled <- sqrt((sum((a - mean(a))^2) + sum((b - mean(b))^2)) / df)
  (mean(a) - mean(b)) / pooled * exp(lgamma(df / 2) - lgamma((df - 1) / 2)) / sqrt(df / 2)
}
table <- anova(lm(gappy ~ arm, d))
ss <- table$`Sum Sq`
groups <- split(d$gappy[!is.na(d$gappy)], d$arm[!is.na(d$gappy)])
pairs <- do.call(rbind, combn(names(groups), 2, simplify = FALSE, function(ab) {
  w <- t.test(groups[[ab[1]]], groups[[ab[2]]])
  data.frame(a = ab[1], b = ab[2], t = unname(w$statistic), df = unname(w$parameter), p = w$p.value,
             ci_low = w$conf.int[1], ci_high = w$conf.int[2], hedges_g = hedges(groups[[ab[1]]], groups[[ab[2]]]))
}))
pairs$p_holm <- p.adjust(pairs$p, "holm")

# The BCa interval of g for the first two levels, drawing rows or participants.
bca <- function(by, unit) {
  levels <- sort(unique(d[[by]]))[1:2]
  kept <- d[d[[by]] %in% levels, ]
  rows <- split(seq_len(nrow(kept)), if (unit == "rows") seq_len(nrow(kept)) else kept$participant)
  first <- kept[[by]] == levels[1]
  strata <- sapply(rows, function(r) any(first[r]) + 2 * any(!first[r]))
  b <- boot(seq_along(rows), strata = strata, R = 100000, function(units, i) {
    r <- unlist(rows[units[i]], use.names = FALSE)
    hedges(kept$y[r][first[r]], kept$y[r][!first[r]])
  })
  # boot.ci does not weight strata of unequal size, as Davison and Hinkley (5.3.2) do.
  influence <- empinf(b, type = "jack") / ave(strata, strata, FUN = length)
  list(by = by, unit = unit, ends = boot.ci(b, type = "bca", L = influence)$bca[4:5])
}

items <- paste0("q", 1:4)
answers <- na.omit(d[items])
answers$q2 <- 8 - answers$q2
a <- psych::alpha(answers)

icc <- function(targets) {
  r <- ICC(tapply(d$y, d[c(targets, "participant")], mean), lmer = FALSE)$results
  list(value = "y", targets = targets, raters = "participant", results = setNames(r, c("type", "icc", "f", "df1", "df2", "p", "ci_low", "ci_high")))
}

# With empty cells: Henderson's method III from the projections themselves, and REML beside it.
e <- with(na.omit(d[c("gappy", "vignette", "participant")]), data.frame(y = gappy, t = factor(vignette), r = factor(participant)))
component <- function(own, other) {
  table <- anova(lm(e$y ~ other + own))
  weight <- sum(resid(lm(model.matrix(~ own - 1) ~ other))^2) / table$Df[2]
  list(variance = (table$`Mean Sq`[2] - table$`Mean Sq`[3]) / weight, noise = table$`Mean Sq`[3], f = table$`F value`[2], p = table$`Pr(>F)`[2])
}
targets <- component(e$t, e$r)
reml <- as.data.frame(lme4::VarCorr(lme4::lmer(y ~ (1 | t) + (1 | r), e)))

jsonlite::write_json(list(
  anova = list(formula = "gappy ~ arm", df = table$Df, sum_squares = ss, f = table$`F value`[1], p = table$`Pr(>F)`[1],
               eta_squared = ss[1] / sum(ss), omega_squared = (ss[1] - table$Df[1] * table$`Mean Sq`[2]) / (sum(ss) + table$`Mean Sq`[2])),
  welch = list(formula = "gappy ~ arm", pairs = pairs),
  groups = unname(lapply(groups, function(y) c(length(y), mean(y), sd(y), median(y), t.test(y)$conf.int))),
  bca = list(bca("arm", "rows"), bca("arm", "participants"), bca("tone", "participants")),
  alpha = list(items = items, reversed = I("q2"), scale_max = 7, n = nrow(answers), raw_alpha = a$total$raw_alpha, std_alpha = a$total$std.alpha,
               alpha_if_dropped = as.list(setNames(a$alpha.drop$raw_alpha, items)), means = a$item.stats$mean, rest = a$item.stats$r.drop,
               feldt = unname(unlist(alpha.ci(a$total$raw_alpha, nrow(answers), 4)[c("lower.ci", "upper.ci")]))),
  icc = icc("vignette"), icc_repeated = icc("tone"),
  incomplete = list(f = targets$f, p = targets$p, one_way_f = anova(lm(y ~ t, e))$`F value`[1],
                    icc2 = targets$variance / (targets$variance + component(e$r, e$t)$variance + targets$noise),
                    icc3 = targets$variance / (targets$variance + targets$noise), reml_icc2 = reml$vcov[reml$grp == "t"] / sum(reml$vcov))
), "effects.json", auto_unbox = TRUE, digits = NA, pretty = TRUE, rownames = FALSE)
