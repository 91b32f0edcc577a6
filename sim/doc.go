// Package sim simulates a person who gives a robot one command per step. Some
// commands are dangerous, the robot sees only a noisy estimate of the risk, and
// its choice moves the person's trust and affect.
//
// The task is EED Gym (Kuzmenko and Shvai, HRI 2026, arXiv:2512.18474). Under
// [EED] parameters it gives that benchmark's numbers; under [Prior] or a fitted
// set, the person follows a leaky rule whose coefficients come from ratings.
package sim
