name: broken
language: swift
