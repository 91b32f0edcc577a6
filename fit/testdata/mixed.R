# Writes mixed.csv, and R's results on it to mixed.json.
# Run from this folder: Rscript mixed.R (needs ordinal, lmerTest, emmeans and jsonlite).
library(ordinal)
suppressMessages(library(lmerTest))
library(emmeans)
invisible(Sys.setlocale("LC_COLLATE", "C"))
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE)
set.seed(1)
d <- expand.grid(person = 1:36, item = 1:12)
d <- d[sort(sample(nrow(d), 390)), ]
n <- nrow(d)
d$site <- letters[(d$person - 1) %/% 4 + 1]
d$seat <- (d$person - 1) %% 4 + 1
d$style <- sample(c("cold", "plain", "warm"), n, TRUE, c(2, 3, 4))
d$risky <- rbinom(n, 1, 0.35)
d$age <- round(rnorm(n, 3), 1)
effect <- function(by, sd) rnorm(nlevels(factor(by)), 0, sd)[factor(by)]
eta <- with(d, 0.8 * (style == "warm") - 0.6 * risky + 0.5 * risky * (style == "plain") + 0.3 * (age - 3) +
  effect(site, 0.7) + effect(person, 0.9) + effect(item, 0.7) + risky * effect(person, 1.3) + effect(paste(person, style), 0.8))
d$rating <- findInterval(eta + rlogis(n), c(-2, -0.6, 0.7, 2.2)) + 1
d$score <- round(10 + eta + rnorm(n), 2)
d$speed <- round(0.3 * eta + rnorm(n), 2)
d$helped <- rbinom(n, 1, plogis(eta))
d$speed[c(5, 60)] <- NA
d$manner <- ifelse(d$style == "warm", "kind", "curt")
write.csv(d, "mixed.csv", row.names = FALSE, quote = FALSE, na = "")
d$rating <- factor(d$rating)
for (group in c("person", "item", "seat")) d[[group]] <- factor(d[[group]])

tight <- list(rhoend = 1e-10)
refit <- function(family, f, reml = FALSE) {
  mixed <- !is.null(findbars(f))
  do.call(switch(family, ordinal = if (mixed) clmm else clm, gaussian = if (mixed) lmer else lm, binomial = glmer), c(list(f, data = d),
    if (mixed) switch(family,
      ordinal = list(control = clmm.control(useMatrix = TRUE)),
      gaussian = list(REML = reml, control = lmerControl("bobyqa", optCtrl = tight)),
      binomial = list(family = binomial, control = glmerControl("bobyqa", optCtrl = tight, tolPwrss = 1e-13)))))
}
ratio <- function(term, full, smaller) {
  chisq <- 2 * as.numeric(logLik(full) - logLik(smaller))
  df <- attr(logLik(full), "df") - attr(logLik(smaller), "df")
  data.frame(term, chisq, df1 = df, p = pchisq(chisq, df, lower.tail = FALSE))
}
rows <- function(term, estimate, se, df, p = NA) {
  data.frame(term, estimate, se, df_satterthwaite = ifelse(is.finite(df), df, NA), p, row.names = NULL)
}
# written is the formula as R needs it, where that differs.
entry <- function(family, formula, method = "ML", tests = FALSE, against = NULL, means = NULL, contrasts = NULL, sesoi = NULL, written = formula) {
  f <- as.formula(written)
  m <- refit(family, f, method == "REML")
  table <- coef(summary(m))
  df <- if ("df" %in% colnames(table)) table[, "df"] else NA
  table <- rows(rownames(table), table[, 1], table[, 2], df, table[, ncol(table)])
  cut <- grepl("|", table$term, fixed = TRUE)
  out <- list(family = family, formula = formula, method = method, tests = tests, against = against, factors = as.list(means),
    written_contrasts = as.list(names(contrasts)), sesoi = sesoi, n = nobs(m), loglik = as.numeric(logLik(m)), aic = AIC(m),
    sigma = if (family == "gaussian") sigma(m), coefficients = table[!cut, ], thresholds = table[cut, ], random_sd = list())
  if (!is.null(findbars(f))) {
    v <- if (family == "ordinal") ordinal::VarCorr(m) else lme4::VarCorr(m)
    for (i in seq_along(v)) {
      group <- sub("\\.[0-9]+$", "", names(v)[i])
      s <- v[[i]]
      for (j in seq_len(nrow(s))) {
        out$random_sd <- c(out$random_sd, list(list(group = group, term = rownames(s)[j], sd = sqrt(s[j, j]))))
        for (k in seq_len(j - 1)) out$random_correlation <- c(out$random_correlation,
          list(list(group = group, term1 = rownames(s)[k], term2 = rownames(s)[j], r = cov2cor(s)[j, k])))
      }
    }
  }
  full <- if (method == "REML") refit(family, f) else m
  if (tests) {
    for (term in drop.scope(nobars(f))) out$ratios <- rbind(out$ratios, ratio(term, full, refit(family, update(f, paste(". ~ . -", term)))))
    if (family == "gaussian") {
      a <- anova(m)
      out$f_tests_type3 <- data.frame(term = rownames(a), df1 = a$NumDF, df2 = a$DenDF, f = a$`F value`, p = a$`Pr(>F)`)
    }
  }
  if (!is.null(against)) out$ratios <- rbind(out$ratios, ratio(against, full, refit(family, as.formula(against))))
  if (!is.null(means)) {
    e <- emmeans(m, means, data = d[complete.cases(d[all.vars(f)]), ])
    s <- summary(e)
    cells <- do.call(paste, c(unname(s[means]), sep = ":"))
    out$means <- rows(cells, s$emmean, s$SE, s$df)
    k <- contrast(e, if (is.null(contrasts)) "pairwise" else contrasts)
    s <- summary(k, adjust = "none")
    out$contrasts <- rows(if (is.null(contrasts)) combn(cells, 2, paste, collapse = " - ") else names(contrasts), s$estimate, s$SE, s$df, s$p.value)
    out$p_holm <- I(summary(k, adjust = "holm")$p.value)
    if (!is.null(sesoi)) {
      out$p_equivalence <- I(test(k, delta = sesoi, adjust = "none")$p.value)
      out$low_90 <- I(confint(k, level = 0.9, adjust = "none")[[5]])
    }
  }
  Filter(length, out)
}
planned <- list("warm - plain" = c(0, -1, 1), "(plain + warm)/2 - cold" = c(-1, 0.5, 0.5))
entries <- list(
  entry("binomial", "helped ~ style + age + (1 | person) + (1 | item)", tests = TRUE, means = "style", sesoi = 1),
  entry("binomial", "helped ~ risky + (risky | person)"),
  entry("binomial", "helped ~ 0 + style + (1 | person:style)", against = "helped ~ 1 + (1 | person:style)"),
  entry("ordinal", "rating ~ style + risky + (risky | person) + (1 | item)"),
  entry("ordinal", "rating ~ style * risky + age + (1 | person)", tests = TRUE, means = "style", contrasts = planned, sesoi = 0.8,
    against = "rating ~ style * risky + age"),
  entry("ordinal", "rating ~ style * risky + age", means = c("style", "risky")),
  entry("gaussian", "score ~ style * factor(risky) + age + (1 | person) + (1 | item)", "REML", tests = TRUE, means = c("risky", "style"), sesoi = 0.7),
  entry("gaussian", "score ~ style * age + risky + (style | person)", "REML", tests = TRUE, means = "style", contrasts = planned),
  entry("gaussian", "score ~ risky + (risky || person)", "REML", against = "score ~ risky + (1 | person)"),
  entry("gaussian", "score ~ age + (0 + style | person)"),
  entry("gaussian", "score ~ style + (1 | site/seat)", "REML", tests = TRUE, written = "score ~ style + (1 | site) + (1 | site:seat)"),
  entry("gaussian", "score ~ style + age + (1 | person)", "REML", means = "style", contrasts = planned, sesoi = 0.5),
  entry("gaussian", "speed ~ style + age + (1 | person)", "REML", means = "style", contrasts = planned, sesoi = 0.5),
  entry("gaussian", "speed ~ style * risky + age", means = "risky", sesoi = 0.4),
  entry("gaussian", "speed ~ style * scale(age) + log(score) + (1 | person)", "REML", tests = TRUE),
  entry("gaussian", "score ~ style * poly(age, 2) + (1 | person)", "REML", tests = TRUE, means = "style"),
  entry("gaussian", "speed ~ poly(score, 3) + I(age * risky/2) + sqrt(abs(age - 3))"),
  entry("gaussian", "log(score + 1) ~ style + age + I(age^2) + (1 | person)", "REML", means = "style"),
  entry("ordinal", "rating ~ (style + risky + age)^2 + (1 | person)"),
  entry("ordinal", "rating ~ style/factor(risky)", means = "style"),
  entry("gaussian", "score ~ style + age %in% style"),
  entry("gaussian", "score ~ C(style, contr.sum) * C(factor(risky), sum) + (1 | person)", "REML", tests = TRUE),
  entry("binomial", "helped ~ C(style, sum) + scale(log(score)) + (1 | person)"),
  entry("gaussian", "score ~ manner + style + factor(risky)", means = "manner"),
  entry("gaussian", "score ~ manner/style + factor(risky)", means = "risky")
)
# Two of those differ only in their outcome.
both <- function(field) p.adjust(unlist(lapply(entries[12:13], field)), "holm")
outcomes <- list(p_holm = both(function(e) e$contrasts$p), p_equivalence_holm = both(function(e) e$p_equivalence),
  age_p_holm = both(function(e) e$coefficients$p[4]))
json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = I(8))
writeLines(c('{"models": [', paste(sapply(entries, json), collapse = ",\n"), paste0('], "outcomes": ', json(outcomes), "}")), "mixed.json")
