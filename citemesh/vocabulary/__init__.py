"""Concepts, their names, trees and editions."""
