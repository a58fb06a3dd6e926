"""The interactive labs. Each is one line, the last of its cell: `labs.residual_squares()`.

Every lab has a Reset button. A ringed handle can be dragged, or reached with Tab and moved with the
arrow keys. Without a live kernel a lab shows a still picture, which is also `labs.NAME().still`.
"""

from olslab.labs.lab import Lab


def residual_squares() -> Lab:
    """Move a line through seven deliveries, and watch the squares on its residuals.

    Data: seven simulated deliveries, minutes against km. Each residual is a stick and the side of
    a square, and a column stacks the squares' areas into the SSE. The line starts flat at the mean,
    29.6 min, with SSE 750.9 min². Least squares is 12.26 + 3.29 x, with SSE 108.6 min².

    Controls: drag either end of the line to tilt it, or its middle to shift it. The button "Snap to
    least squares" gives the answer.

    Read-outs: intercept b₀, slope b₁, the sum of the residuals, SSE, and your best SSE so far.

    To discover: the flat line's residuals sum to zero although it fits badly, so that sum is no
    score. Twice the miss makes four times the square, so the largest misses rule. The best line
    passes through none of the points, and its SSE is not zero.
    """
    return Lab("residual_squares")


def sse_bowl() -> Lab:
    """Drag one point over a map of the SSE: every point of the map is a whole line.

    Data: the seven deliveries of `residual_squares`. A contour map shows SSE over intercept b₀ and
    slope b₁. Beside it are the line that the point stands for, and a slice through the bowl along
    b₁. It starts at b₀ = 25, b₁ = -0.5. The bottom is at b₀ = 12.26, b₁ = 3.29, SSE 108.6 min².

    Controls: drag the point. The buttons "Best b₀ for this b₁" and "Best b₁ for this b₀" each tune
    one coefficient and leave a trail; "Go to the bottom" gives the answer.

    Read-outs: b₀, b₁, SSE, and how far SSE is above the bottom.

    To discover: there is one bottom and no false one, and every slice is a parabola. The valley is
    long and tilted, because a higher intercept can be traded for a gentler slope. Tuning one
    coefficient at a time therefore zigzags, and takes many steps.
    """
    return Lab("sse_bowl")


def projection() -> Lab:
    """Slide ŷ over the plane of all possible predictions, to get as near as it can to y.

    Data: three made-up deliveries, x = (1, 2, 4) km and y = (8, 5, 13) min. In the 3D view each
    axis is one delivery, so y is one point, and all ŷ = b₀·1 + b₁·x form a plane that misses it.
    The same line is drawn beside it in the usual way. Least squares is b₀ = 4, b₁ = 2, so that
    ŷ = (6, 8, 12), the residual is (2, -3, 1) and SSE is 14.

    Controls: drag ŷ in the plane, or use the sliders for b₀ and b₁. The slider "Turn the view"
    rotates the scene; the button "Drop the perpendicular" gives the answer.

    Read-outs: the residual r = y - ŷ, SSE (its squared length), r·1, r·x, and the angle between r
    and the plane.

    To discover: no choice reaches y. The residual is shortest exactly when it meets the plane at
    90°, which is when r·1 and r·x are both 0. One of them being 0 is not enough.
    """
    return Lab("projection")


def ruler() -> Lab:
    """Lay a ruler through twelve deliveries, read two points off it, and face least squares.

    Data: twelve simulated deliveries on graph paper. The ruler passes through A and B, which snap
    to the grid (0.5 km, 1 min), and the rise, the run and the arithmetic are written out. It starts
    too steep, through (2, 14) and (6, 30): 6 + 4 x. Least squares is 11.89 + 3.02 x, SSE 176.4.

    Controls: drag A and B. The button "Through the end points" puts them on the first and the last
    delivery. The tick box "Show least squares" reveals that line and its SSE.

    Read-outs: the ruler's slope, intercept and SSE; how far the slope moves if B is misread by one
    minute; and, once revealed, how many per cent the ruler's SSE is above the least.

    To discover: a careful eye comes within a few per cent of least squares, and never beats it.
    Joining the two end deliveries is much worse (79 % above), because it trusts their noise.
    A and B should be far apart: a misreading moves the slope by 1 / run.
    """
    return Lab("ruler")


def vanishing_digits() -> Lab:
    """Raise a polynomial's degree, and watch four solvers lose digits of a known answer.

    Data: y = 1 + x + x² + ... at 50 evenly spaced x, with no noise, so every true coefficient is 1.
    The solvers are `inv` and `solve` on the normal equations, QR, and `lstsq`. A chart shows their
    correct digits by degree, and each one's worst coefficient is printed with its wrong digits
    marked. It starts at degree 2. The last digits differ from machine to machine.

    Controls: the slider "Degree" (1 to 14), and "x runs from": "0 to 1" or "-1 to 1 (centred)".

    Read-outs: the condition numbers of A and of AᵀA, the digits kept by `solve` and by QR, and the
    largest residual of `solve`'s fit.

    To discover: `inv` and `solve` lose digits twice as fast as QR and `lstsq`, because AᵀA squares
    the condition number. Near degree 12 they have none left, while QR keeps about 7. No error is
    raised, and `solve`'s residuals stay tiny. Centring x wins back about half of the lost digits.
    """
    return Lab("vanishing_digits")


def missed_intervals() -> Lab:
    """Draw sample after sample, and count the intervals that miss the true slope.

    Data: simulated deliveries from minutes = 8 + 3 km, plus normal noise of 3 min. One panel shows
    the latest sample and its line, the other the slope intervals of the latest 100 samples, with
    the misses marked. It starts with 20 samples of 5 deliveries.

    Controls: the buttons "Draw 1", "Draw 100" and "Draw 1000"; "Deliveries per sample" (5, 10, 30
    or 100); and "Interval": "95 % t", "± 2 SE" or "80 % t", which judges the same samples anew.

    Read-outs: samples drawn, intervals that miss, the share that cover the truth, the share that
    theory expects, and the mean width.

    To discover: the truth stays put and the interval moves. About 1 in 20 of the 95 % intervals
    miss, and nothing in a sample says that it is one of them. More deliveries make intervals
    narrower, but they miss just as often. "± 2 SE" covers only 86 % with 5 deliveries.
    """
    return Lab("missed_intervals")


def line_up() -> Lab:
    """Pick the real residual plot from a line-up of ten.

    Data: one plot shows residuals against fitted values for a line through simulated deliveries
    with a chosen fault. Nine decoys show what the same fit would leave if its assumptions held.
    It starts with a curve and 60 deliveries.

    Controls: click a plot to pick it, which reveals the real one. "Fault" is "Curve", "Funnel",
    "Heavy tails", "Two groups" or "None"; "Deliveries" is 15, 60 or 200; "New line-up" deals again.

    Read-outs: line-ups tried, real plots found, and the chance of finding as many by guessing.

    To discover: pure noise makes patterns too, above all with 15 points, where a real fault often
    hides among the decoys. With 200 it stands out. With "None", one plot still looks the oddest,
    but you find the real one only 1 time in 10. That is the p-value of one correct pick: 0.1.
    """
    return Lab("line_up")


def dragged_outlier() -> Lab:
    """Drag one delivery anywhere, and see when it takes the line with it.

    Data: twelve simulated deliveries of up to 10 km (slope 2.95 min/km), and a thirteenth that can
    go anywhere up to 40 km and 140 min. It starts among the others. The lines with and without it
    are drawn, and beside them the residuals of the fit with it.

    Controls: drag the point, or send it to a place with the buttons "Very late" (5 km, 90 min),
    "Far, on trend" (40 km, 134 min) and "4.0 km typed as 40" (40 km, 27 min).

    Read-outs: the slope with and without the point, its residual and that residual's rank by size,
    its leverage, and its Cook's distance.

    To discover: "Very late" has a huge residual, yet lifts the line without tilting it. "Far, on
    trend" has high leverage and changes nothing. Influence needs both: the typing error flattens
    the slope to 0.16, and pulls the line so close that its own residual, -8.0 min, ranks only 7th
    of 13 by size. Cook's distance, 59, exposes it.
    """
    return Lab("dragged_outlier")


def rising_correlation() -> Lab:
    """Turn up the correlation of two features: the coefficients swing, the predictions hold.

    Data: 40 simulated deliveries, with minutes = 8 + 3 distance (km) + 1 load (kg) plus noise of
    3 min, refitted 200 times with fresh noise. Three panels show the two features, the 200 pairs
    of slopes (b₁ for distance, b₂ for load), and the 200 predictions for each of two new orders:
    a usual one (far and heavy) and an unusual one (far and light).

    Controls: the slider "Correlation" (0 at the start, then steps up to 0.999), and the button
    "Fresh noise".

    Read-outs: VIF; the standard deviation of b₂; the share of fits in which b₂ is negative ("load
    saves time"); and the standard deviation of the prediction for each order.

    To discover: the slopes spread by √VIF along a diagonal, one rising as the other falls, yet
    stay centred on the truth. At 0.99, VIF is 50 and over a quarter of the fits give load the wrong
    sign. The usual order's prediction stays steady; the unusual order's falls apart.
    """
    return Lab("rising_correlation")


def time_split() -> Lab:
    """Let the world drift, and see which split warns you: a random one, or one by time.

    Data: 240 days of simulated deliveries, two a day, which slowly take longer for a reason that no
    column records. The model uses distance, parcels and rain. Two timelines of residuals show a
    quarter of the rows held out at random, and the last 60 days held out. A third shows the model
    refitted on all 240 days and then used for the next 60. Bars compare the three errors.

    Controls: the slider "Drift" (0 at the start, up to 3 extra minutes every 30 days), and the
    button "New deliveries".

    Read-outs: the RMSE that each split promises, the RMSE in use, and the mean residual in use.

    To discover: without drift all three are near the noise, 3 min. With drift, the random split
    promises far too little error, since each held-out row has training rows from its own week. The
    time split comes close, though it is still a little hopeful. In use the errors are one-sided:
    nearly every delivery is later than predicted.
    """
    return Lab("time_split")


def penalty_paths() -> Lab:
    """Raise the penalty, and watch ridge shrink the slopes while the lasso drops them.

    Data: 20 simulated deliveries and ten standardised features: distance, a near copy of it (the
    route planner's km), parcels, rain, and six columns of pure noise. Ridge minimises SSE + α Σ b²
    and the lasso SSE + α Σ |b|. Each has a panel of slopes against α, and under it the RMSE on the
    20 training rows and on 1000 held-out rows. Both start with next to no penalty.

    Controls: drag each panel's α, or press "Best on held-out data".

    Read-outs: for each method α, how many slopes are not zero, and the held-out RMSE; and the
    held-out RMSE of plain least squares.

    To discover: training error only rises with α, while held-out error falls and then rises. Least
    squares gives the two distances large slopes of opposite sign. Ridge makes them share the
    effect, and never reaches zero. The lasso keeps one of them, and sets slopes to exactly zero,
    the noise columns before the distance.
    """
    return Lab("penalty_paths")
