"""The names that people write for each quantity, besides the symbol that we print for it.

@ stands for a class and # for a number. A name may have several meanings, the likeliest first.
One that ends in ? is often used for other things, so a mismatch alone does not make it wrong.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from symdiscrim.core.sheet import QUANTITIES, Quantity
from symdiscrim.marking.key.variants import VARIANTS
from symdiscrim.methods import catalogue  # noqa: F401

_NAMES = {
    "size": "n_@ N_@",
    "total_size": "n N",
    "prior": "π_@ P(@) Pr(@) p(@) p_@ q_@ P_@? prior_@ prior(@)",
    "cost_given": "c(@|@) C(@|@) L(@|@) λ(@|@) cost(@|@) c_@@? C_@@? L_@@? λ_@@?",
    "cost": "c_@@? C_@@? L_@@?",
    "shift": "h?",
    "mean": "μ_@ m_@ M_@ xbar_@ Xbar_@ mean_@ mean(@) μ(@) m(@) xbar(@) Xbar(@) ubar_@?",
    "grand_mean": "μ xbar Xbar m? M? μ_0? m_0? μbar? mbar? xbar_T xbar_all",
    "mean_of_means": "m? μbar? mbar? μ? xbar? M? μ_0? m_0? x_m? mid",
    "mean_difference": "d? δ? diff Δ? D? Δμ Δm",
    "reverse_difference": "d? δ? diff Δ? D?",
    "class_covariance": "S_@ Σ_@ V_@ C_@? K_@? cov_@ cov(@) σ_@^2 s_@^2 S_@^2 var_@ var(@)",
    "class_scatter": "W_@ A_@? L_@? SS_@ Q_@?",
    "scatter_as_s": "S_@ Σ_@?",
    "covariance": "S Σ S_p Σ_p S_pooled S_pool S_pl Σ_pooled V C? K? S_W S_w Σ_W S_* cov σ^2 s^2 "
    "s_p^2 S_p^2 S^2? var S_u V_p",
    "within": "W S_W S_w SW Sw E? A? L? SSW SS_W Σ_W S_E",
    "within_as_s": "S?",
    "kernel_at": "f_@? L_@? p_@?",
    "standard_score_at": "z? Z? u? z_@? Z_@? u_@?",
    "covariances_added": "S_W S_w SW Sw",
    "between": "B S_B S_b SB Sb H? SSB SS_B Σ_B",
    "difference_squared": "B S_B S_b SB Sb",
    "total": "T S_T S_t ST St SST SS_T Σ_T",
    "standard_deviation": "σ_@ s_@",
    "deviation": "σ? s? s_p",
    "common_determinant": "Δ? D? d?",
    "precision": "Ω? P? Λ?",
    "distance_at": "D_@^2 d_@^2 M_@^2 Δ_@^2 D^2(x,@) d^2(x,@) D^2(@) d^2(@) r_@^2? "
    "ρ_@^2 MD_@^2 Q_@?",
    "root_distance_at": "D_@? d_@? ρ_@? ρ(x,@) d(x,@) D(x,@) MD_@",
    "separation": "D^2 Δ^2 d^2 δ^2? M^2? D_M^2 D_@@^2 Δ_@@^2 J? λ?",
    "root_separation": "Δ D d? δ? D_M",
    "weights": "w a b? β? l? ℓ? v? α? c? u? W?",
    "direction": "a w A? b? β? l? ℓ? v? u? e? α? c? w_* a_* w_opt",
    "score_weights": "a? w?",
    "cutoff": "c? m? y_0? y_c z_0? Z_c? z_c? C? k? t? θ? w_0? b? b_0? a_0? ybar? μ?",
    "score_cut": "c? y_c y_0? m? z_0? Z_c? z_c? Z_0? C? k? t? θ? ybar? zbar? Zbar? Y_c Y_0?",
    "log_threshold": "c? k? t? θ? h?",
    "intercept": "w_0 b_0 a_0 β_0 b? c_0? c?",
    "score_intercept": "w_0 b_0 a_0 β_0 b? c_0? c?",
    "discriminant_at": "f g? h? W? δ? d? D? L? z Z y? Y? u? U? F? Q? LDF Λ?",
    "boundary_at": "Z z f g? h? W? δ? d? D? L? y? Y? u? U? F? Q? LDF",
    "midpoint_score": "m? c? y_0? y_c? z_0? ybar? zbar? k? b?",
    "unshifted_intercept": "w_0? b_0? a_0? b?",
    "unshifted_at": "f? g? h? W? d? D? L? z? Z? y? Y? u? U?",
    "weighted_sum_at": "y_0? z_0? y Y? z? Z? f? u? L? D? d? g? W?",
    "projection_at": "y_0? z_0? Y y z? Z? f? u? L? D? d? g? W?",
    "weighted_mean": "f_@? mtilde_@ ybar_@ Ybar_@ zbar_@ Zbar_@ y_@? z_@? Z_@? m_@? μ_@?",
    "score_mean": "f_@? mtilde_@ ybar_@ Ybar_@ zbar_@ Zbar_@ y_@? z_@? Z_@? m_@? μ_@? E(Y|@)",
    "score_variance": "v_@? σ_@^2? s_@^2?",
    "common_score_variance": "v? σ^2? s^2? s_y^2 σ_Y^2 σ_y^2 var(Y) var(y) var(Z) V(Y)",
    "lead": "f_@@ g_@@ W_@@ d_@@? D_@@? h_@@ δ_@@ Z_@@ z_@@ u_@@?",
    "density_at": "f_@ p_@ f(x|@) p(x|@) P(x|@) L_@? φ_@?",
    "score_at": "g_@ δ_@ d_@ L_@? f_@? h_@? W_@? Y_@? y_@? z_@? Z_@? u_@? F_@? Q_@? S_@? s_@? D_@?",
    "other_score_at": "g_@ δ_@ d_@ L_@? f_@? h_@? W_@? Y_@? y_@? z_@? Z_@? u_@? F_@? Q_@? D_@? "
    "D_@^2? d_@^2?",
    "joint": "g_@? p(x,@) P(x,@) P(@,x) h_@? q_@?",
    "evidence": "p? P? f? Total? total?",
    "likelihood_ratio": "Λ? L? LR λ? V? l? r?",
    "posterior": "P(@|x) Pr(@|x) p(@|x) π(@|x) q(@|x) post_@ P_@? p_@? τ_@ P(@)?",
    "risk": "R_@ ECM_@ ECM(@) h_@ r_@ R(@|x) R(@) risk_@ risk(@) EC_@ L_@? C_@? E_@?",
    "conditional_risk": "r(@|x) R(@|x) R_@ r_@ ECM_@ ECM(@) R(@) risk_@ risk(@) h_@ EC_@ L_@?",
    "chance_given": "P(@|@) Pr(@|@) p(@|@) e(@|@) P_@@? p_@@?",
    "class_error": "ε_@ e_@? E_@? α_@? P(e|@) P(error|@) P_@? p_@? err_@",
    "first_error": "α?",
    "second_error": "β?",
    "error": "P_e P_ош P_E p_e P_err P_error P(e) P(E) P(error) P(err) TPM OER PMC AER ε? e? E? R? "
    "P? R_*? err",
    "expected_cost": "ECM EC R? r? C? R_*?",
    "apparent_error": "APER AER err? e? E?",
    "loo_error": "LOO CV E(AER)",
    "between_squares": "S_B SS_B SSB SB S_b Q_B",
    "total_squares": "S_T SS_T SST ST S_t Q_T",
    "within_squares": "S_W SS_W SSW SW S_w S_E Q_W",
    "any_direction": "u? v? e? l?",
    "ratio": "F? η^2 J? f? g?",
    "squares_ratio": "η^2 F? J? J(a)? J(w)?",
    "squares_to_within": "J J(a) J(w) F?",
    "separation_to_within": "J J_max J(a) J(w) λ? λ_#?",
    "separation_to_added": "J? J_max? J(a)? J(w)? λ? λ_#?",
    "ratio_to_within": "J F? λ? θ?",
    "stationary_points": "k t? r?",
    "best_slope": "k? k_* k_max k_opt t? r?",
    "multipliers": "λ η^2?",
    "correlation_ratio": "η^2 J(a)? J(w)? λ λ_max λ_* F_max F?",
    "eigenvalues": "λ",
    "eigenvalue": "λ_#",
    "first_eigenvalue": "λ λ_max J J_max J(a) J(w)",
    "one_eigenvalue": "λ_#",
    "one_multiplier": "λ_#",
    "one_stationary_point": "k_#",
    "thresholds": "x x_0? x_* x_c c? t? θ? x_@@?",
    "one_threshold": "x_#? c_#? t_#?",
    "canonical_coefficients": "a_# w_#? v_#? e_#? l_#?",
    "axis_direction": "a_# w_#? v_# e_#? u_# l_#?",
    "canonical_correlation": "r_#? ρ_# R_#?",
    "semi_axis": "r? R?",
    "wilks": "Λ U? λ?",
    "hotelling": "T^2",
    "hotelling_f": "F?",
    "rao_f": "F?",
    "box_m": "M?",
    "bhattacharyya_bound": "P_B?",
    "degrees_of_freedom": "n? ν? df? f?",
    "variable_count": "p? d? m?",
    "class_count": "K? k? g? G?",
    "identity": "I E? I_2 I_3 I_p",
}

# What captions call each quantity, the more particular first.
_PHRASES = {
    "grand_mean": r"(grand|overall|total|global) mean|全体?の?平均|総平均|总体?(均值|平均)"
    r"|общ\w+ средн",
    "mean_of_means": r"mid-?point|中点|середин",
    "mean_difference": r"difference (of|in|between) (the )?means|mean difference"
    r"|平均の?差|均值之?差"
    r"|разност\w+ средн",
    "precision": r"inverse|precision|逆行列|逆矩阵|обратн\w+ матриц",
    "common_determinant": r"determinant|行列式|определител",
    "within": r"within|群内|级内|級内|组内|类内|внутри",
    "between": r"between-|between (class|group|scatter|matrix)|群間|級間|组间|类间"
    r"|меж(групп|класс)",
    "covariance": r"(pooled|common) (co)?variance|プール|合并|共通の?(共?分散)|объедин[её]нн",
    "class_covariance": r"(co)?variance|共?分散|协?方差|ковариац|дисперси",
    "correlation_ratio": r"correlation ratio|相関比|相关比|корреляционн\w+ отношени",
    "posterior": r"posterior|事後確率|后验概率|апостериорн",
    "prior": r"prior|事前確率|先验概率|априорн",
    "separation": r"separation|mahalanobis|マハラノビス|马氏距离|махаланобис",
    "root_separation": r"mahalanobis|マハラノビス|马氏距离|махаланобис",
    "distance_at": r"distance|距離|距离|расстояни",
    "apparent_error": r"apparent error|resubstitution|見かけの|回代",
    "loo_error": r"leave-one-out|cross-validat|交差検証|交叉验证|скользящ",
    "expected_cost": r"expected (cost|loss)|期待(損失|費用)|(平均|期望)\w*损失"
    r"|средн\w+ (потер|риск)",
    "risk": r"risk|expected (cost|loss)|リスク|风险|риск",
    "error": r"error|misclassification|誤判別|误判|错判|ошибк",
    "thresholds": r"threshold|cut-?off|cut point|boundary|閾値|しきい値|阈值|临界|порог",
    "cutoff": r"threshold|cut-?off|\bcut\b|閾値|しきい値|分界点|阈值|临界|порог",
    "score_cut": r"threshold|cut-?off|\bcut\b|閾値|しきい値|分界点|阈值|临界|порог",
    "weights": r"weights|coefficients|係数|系数|коэффициент",
    "direction": r"direction|weights|coefficients|方向|係数|系数|направлени|коэффициент",
    "discriminant_at": r"discriminant|判別(関数|得点)|判别函数|дискриминантн",
    "boundary_at": r"discriminant|boundary|判別(関数|得点)|判别函数|дискриминантн",
    "eigenvalues": r"eigenvalue|固有値|特征[值根]|собственн\w+ (значени|числ)",
    "mean": r"\bmean|centroid|average|平均|均值|средн",
}


class Sense(NamedTuple):
    quantity: Quantity
    is_sure: bool


def named(name: str) -> Quantity:
    return VARIANTS.get(name) or QUANTITIES[name]


def _senses() -> dict[str, list[Sense]]:
    found = defaultdict(list)
    for name, spellings in _NAMES.items():
        for spelling in spellings.split():
            found[spelling.removesuffix("?")].append(Sense(named(name), not spelling.endswith("?")))
    return {name: sorted(senses, key=lambda s: not s.is_sure) for name, senses in found.items()}


SENSES = _senses()
PHRASES = [(re.compile(words, re.IGNORECASE), named(name)) for name, words in _PHRASES.items()]
