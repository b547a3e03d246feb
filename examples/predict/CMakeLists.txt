cmake_minimum_required(VERSION 3.28)
project(predict LANGUAGES CXX)

find_package(limno REQUIRED)
add_executable(predict predict.cpp)
target_link_libraries(predict PRIVATE limno::limno)
