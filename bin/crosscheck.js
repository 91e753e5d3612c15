#!/usr/bin/env node
import '../dist/crosscheck.js';
